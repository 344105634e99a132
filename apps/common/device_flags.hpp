#pragma once

#include <clproof/device.hpp>
#include <clproof/program.hpp>
#include "common/arguments.hpp"

#include <cstdint>
#include <filesystem>
#include <vector>

namespace clproof {

/// The flags of every command that uses a device.
struct DeviceFlags {
  /// The flags that only some commands use.
  struct Offered {
    /// Whether to offer -d.
    bool device_index = true;
    bool verify = false;
    /// Whether to offer -t and -i.
    bool timing = false;
    /// Whether to offer --dump and --load.
    bool program_files = false;
    bool no_cache = false;
    bool no_tuning = false;
  };
  /// Every flag, for a command that runs one workload in its own process.
  static constexpr Offered all_offered{true, true, true, true, true, true};

  void declare(Arguments& arguments, const Offered& offered);

  /// The chosen devices, with a notice if a GPU was asked for and there is none. For a job that
  /// needs `fp64`, devices without it are skipped.
  std::vector<Device> devices(bool fp64 = false) const;

  /// The first chosen device, or all with `--device all`, for commands that take one at a time.
  std::vector<Device> devices_in_turn() const;

  /// Throws InputError, starting with `reason`, if --dump or --load was given.
  void refuse_program_files(std::string_view reason) const;

  DeviceChoice choice;
  BuildOptions build;
  std::filesystem::path dump;
  std::uint64_t passes = 1;
  bool verify = false;
  bool timing = false;
  bool quiet = false;
  bool json = false;
};

/// The --scale flag of the commands that run benchmarks.
void declare_scale(Arguments& arguments, double& scale);

/// The --timeout flag. Its help gives the present value as the default.
void declare_timeout(Arguments& arguments, double& timeout);

}  // namespace clproof
