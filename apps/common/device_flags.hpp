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
  void declare(Arguments& arguments);

  /// The chosen devices, with a notice if a GPU was asked for and there is none.
  std::vector<Device> devices() const;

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
