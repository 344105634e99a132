#pragma once

#include "common/device_flags.hpp"
#include "painter.hpp"
#include "pictures/picture_files.hpp"
#include "size_prompt.hpp"

namespace clproof {

/// Writes the files that were named, or else the first "mandelbrot-N.png" that is not there yet.
/// The picture has the window's cap and colours, and `precision`.
Painter::BackgroundTask save_task(const PicturePaths& paths, const DeviceFlags& flags,
                                  PictureSize size, Precision precision);

/// Prints the command for the scene, with the cap and colours that were chosen.
Painter::BackgroundTask command_task(const Scene& wished);
std::string print_command(const Scene& wished, const Scene& resolved);

/// The scene that was wished for, with the cap and the colour scale that were chosen for it.
Scene as_shown(Scene wished, const Scene& resolved);

/// Times the frame, and prints the result.
Painter::BackgroundTask benchmark_task(const DeviceFlags& flags);

}  // namespace clproof
