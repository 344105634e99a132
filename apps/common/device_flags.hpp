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
    /// -d.
    bool device_index = true;
    bool verify = false;
    /// -t and -i.
    bool timing = false;
    /// --dump and --load.
    bool program_files = false;
    bool no_cache = false;
    bool no_tuning = false;
  };
  /// For a command that runs one workload in its own process.
  static constexpr Offered all_offered{true, true, true, true, true, true};

  void declare(Arguments& arguments, const Offered& offered);

  /// The chosen devices, with a notice if a GPU was asked for and there is none. For a job that
  /// needs `fp64`, devices without it are passed over.
  std::vector<Device> devices(bool fp64 = false) const;

  /// For a health check, where a CPU must not stand in for a GPU that has gone.
  std::vector<Device> devices_without_fallback() const;

  /// For commands that take one device at a time: the first, or with `--device all`, each.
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

}  // namespace clproof
