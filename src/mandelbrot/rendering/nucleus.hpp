#pragma once

#include <clproof/scheduler.hpp>
#include "mandelbrot/rendering/geometry.hpp"

#include <cstdint>
#include <optional>

namespace clproof::mandelbrot {

/// The c near `guess` whose orbit returns to 0 after `period` steps, by Newton's method in MPFR.
/// The guess is within about 2^log2_error of it, and the result within 2^log2_wanted. Gives nothing
/// if it does not converge. Throws Cancelled if stopped.
std::optional<ExactPoint> refine_nucleus(const ExactPoint& guess, std::uint32_t period,
                                         double log2_error, double log2_wanted,
                                         const Control& control);

}  // namespace clproof::mandelbrot
