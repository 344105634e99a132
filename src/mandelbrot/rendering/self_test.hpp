#pragma once

#include "harness/measure/verdict.hpp"
#include "mandelbrot/rendering/kernel_source.hpp"

namespace clproof::mandelbrot {

/// Draws a few tiny pictures with a program, and checks them against the references.
Verdict test_mandelbrot(const Program& program, const KernelVariant& variant,
                        const MandelbrotTuning& tuning);

}  // namespace clproof::mandelbrot
