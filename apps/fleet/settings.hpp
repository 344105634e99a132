#pragma once

#include "checks/expectations.hpp"
#include "common/device_flags.hpp"
#include "common/picture_files.hpp"
#include "common/scene_flags.hpp"

#include <optional>
#include <string>
#include <vector>

namespace clproof {

/// The command line. Only the leader reads it.
struct FleetSettings {
  /// Gives false if it printed the help or the version. Throws InputError.
  bool parse(const std::vector<std::string>& words);

  /// "check", "bench" or "mandelbrot".
  std::string command;
  DeviceFlags flags;
  std::vector<std::string> patterns;
  bool quick = false;
  Expectations expectations;
  double scale = 1;
  SceneFlags scene;
  PicturePaths paths;
  std::uint32_t frames = 0;
  /// Seconds that a worker may be silent.
  double timeout = 300;
};

}  // namespace clproof
