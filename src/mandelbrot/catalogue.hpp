#pragma once

#include "harness/catalogue.hpp"

namespace clproof::mandelbrot {

Catalogue catalogue();

}  // namespace clproof::mandelbrot
