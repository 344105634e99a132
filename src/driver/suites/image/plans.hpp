#pragma once

#include "driver/suites/image/references.hpp"
#include "harness/check/test_context.hpp"

namespace clproof::driver::image {

// The device must have the format. After a failure, each tries the one pixel or point that was
// worst, so that a reproducer can be small.

PlanResult test_reading(const ImageFormat& format, TestContext& context);
/// With `non_finite`, it writes a NaN and both infinities, and a wrong result is only advisory.
PlanResult test_writing(const ImageFormat& format, bool non_finite, TestContext& context);
/// With `is_constant`, the sampler is in the kernel's source, and not an argument.
PlanResult test_sampling(const ImageFormat& format, const Sampler& sampler, bool is_constant,
                         TestContext& context);

/// Creates an image of each format, for reading and for writing.
TestPlan creation_plan(const std::vector<ImageFormat>& formats, const TestContext& context);

}  // namespace clproof::driver::image
