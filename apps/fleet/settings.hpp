#pragma once

#include "common/device_flags.hpp"
#include "harness/check/expectations.hpp"
#include "pictures/picture_files.hpp"
#include "pictures/scene_flags.hpp"
#include "soaking/soak_command.hpp"

#include <string>
#include <vector>

namespace clproof::fleet {

/// The command line. Only the leader reads it.
struct FleetSettings {
  /// "check", "bench", "soak" or "mandelbrot".
  std::string command;
  DeviceFlags flags;
  std::vector<std::string> patterns;
  bool quick = false;
  bool sharded = false;
  Expectations expectations;
  std::filesystem::path junit;
  std::filesystem::path reproducers;
  soak::SoakCommand soak_command;
  double scale = 1;
  mandelbrot::SceneFlags scene;
  mandelbrot::PicturePaths paths;
  std::uint32_t frames = 0;
  /// Seconds that a worker or a rank may be silent.
  double timeout = 300;
};

}  // namespace clproof::fleet
