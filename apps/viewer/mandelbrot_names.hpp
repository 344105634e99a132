#pragma once

#include "mandelbrot/rendering/resolved_scene.hpp"

namespace clproof::viewer {

// Nearly every line of the viewer uses the Mandelbrot library.
using namespace mandelbrot;

}  // namespace clproof::viewer
