#pragma once

#include "harness/check/test_context.hpp"
#include "mandelbrot/rendering/scene.hpp"

// Plans that run the renderer's own kernels, with their default tunings and no workaround.

namespace clproof::mandelbrot {

/// Checks a picture's counts and colours. A deep scene must not be antialiased.
PlanResult check_picture(const ResolvedScene& scene, TestContext& context);

/// Checks a direct scene's counts in two launches, of which the second resumes from the first's
/// list. None of its samples may be in the main cardioid or bulb, or settle into a cycle early.
PlanResult check_resuming(const ResolvedScene& scene, TestContext& context);

}  // namespace clproof::mandelbrot
