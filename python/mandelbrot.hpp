#pragma once

#include <nanobind/nanobind.h>

namespace clproof {

/// Adds the Mandelbrot set's classes and functions.
void define_mandelbrot(nanobind::module_& module);

}  // namespace clproof
