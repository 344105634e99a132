#pragma once

#include "harness/check/blame.hpp"
#include "harness/check/test_context.hpp"
#include "kernels/request.hpp"

namespace clproof::kernels {

/// Compares a kernel with another build of itself, whatever it is expected to give. The other build
/// runs first, in a stage, so a fault in a launch outside any stage is the tested build's alone.
BuildComparison compare_builds(KernelRequest request, const OtherBuild& other,
                               TestContext& context);

}  // namespace clproof::kernels
