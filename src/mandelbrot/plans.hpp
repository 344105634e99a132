#pragma once

#include <clproof/mandelbrot.hpp>
#include "harness/check/test_context.hpp"

// Plans that run the renderer's own kernels, with their default tunings and no workaround.

namespace clproof {

/// The scene must be resolved, and not antialiased if it is deep.
PlanResult check_picture(const Scene& scene, TestContext& context);

/// A direct scene's counts in two launches, of which the second resumes from the first's list. None
/// of its samples may be in the main cardioid or bulb, or settle into a cycle early.
PlanResult check_resuming(const Scene& scene, TestContext& context);

}  // namespace clproof
