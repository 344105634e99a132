#pragma once

#include "common/device_flags.hpp"
#include "painter.hpp"
#include "pictures/picture_files.hpp"

namespace clproof::viewer {

/// Writes the files that were named, or else the first "mandelbrot-N.png" that is not there yet.
/// The picture is `wanted`, with the window's iteration limit and colour scale.
Painter::BackgroundTask save_task(const PicturePaths& paths, const DeviceFlags& flags,
                                  const Scene& wanted);

/// Times the frame, and prints the result.
Painter::BackgroundTask benchmark_task(const DeviceFlags& flags);

/// The requested scene, with the iteration limit and the colour scale that were chosen for it.
Scene as_shown(Scene requested, const ResolvedScene& resolved);

/// Prints the command for that scene, and gives a line for the user.
std::string print_command(const Scene& requested, const ResolvedScene& resolved);

}  // namespace clproof::viewer
