#pragma once

#include <clproof/pricing.hpp>
#include "harness/check/test_context.hpp"

#include <vector>

namespace clproof::options {

/// Plans that run the pricer's own kernels, with their default tunings and no workaround.
std::vector<TestPlan> pricing_plans(Pricer::Job job, TestContext& context);

}  // namespace clproof::options
