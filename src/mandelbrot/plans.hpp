#pragma once

#include <clproof/mandelbrot.hpp>
#include <clproof/pricing.hpp>
#include "harness/check/test_context.hpp"

#include <vector>

// Plans that run the workloads' own kernels, with their default tunings and no workaround.

namespace clproof {

std::vector<TestPlan> pricing_plans(Pricer::Job job, TestContext& context);

/// The scene must be resolved, and not antialiased if it is deep.
PlanResult check_picture(const Scene& scene, TestContext& context);

/// A direct scene's counts in two launches, of which the second resumes from the first's list. None
/// of its samples may be in the main cardioid or bulb, or settle into a cycle early.
PlanResult check_resuming(const Scene& scene, TestContext& context);

}  // namespace clproof
