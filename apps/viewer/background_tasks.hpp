#pragma once

#include "common/device_flags.hpp"
#include "painter.hpp"
#include "pictures/picture_files.hpp"
#include "size_prompt.hpp"

namespace clproof::viewer {

/// Writes the files that were named, or else the first "mandelbrot-N.png" that is not there yet.
/// The picture has the window's iteration limit and colours, and `precision`.
Painter::BackgroundTask save_task(const PicturePaths& paths, const DeviceFlags& flags,
                                  PictureSize size, Precision precision);

/// Prints the command for the scene, with the iteration limit and colours that were chosen.
Painter::BackgroundTask command_task(const Scene& requested);
std::string print_command(const Scene& requested, const ResolvedScene& resolved);

/// The requested scene, with the iteration limit and the colour scale that were chosen for it.
Scene as_shown(Scene requested, const ResolvedScene& resolved);

/// Times the frame, and prints the result.
Painter::BackgroundTask benchmark_task(const DeviceFlags& flags);

}  // namespace clproof::viewer
