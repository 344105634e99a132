#pragma once

#include "common/device_flags.hpp"
#include "common/picture_files.hpp"
#include "painter.hpp"

namespace clproof {

/// Writes the files that were named, or else the first "mandelbrot-N.png" that is not there yet.
Painter::BackgroundTask save_task(const PicturePaths& paths, const DeviceFlags& flags);

/// Times the frame, and prints the result.
Painter::BackgroundTask benchmark_task(const DeviceFlags& flags);

}  // namespace clproof
