#pragma once

#include "driver/suites/api/script.hpp"
#include "driver/suites/image/references.hpp"
#include "harness/check/suite.hpp"

namespace clproof::driver::image {

// The device must have the format. After a failure, each tries the one pixel or point that was
// worst, so that a reproducer can be small.

PlanResult test_reading(const ImageFormat& format, TestContext& context);
PlanResult test_filling(const ImageFormat& format, TestContext& context);
/// With `non_finite`, it writes a NaN and both infinities, and a wrong result is only advisory.
PlanResult test_writing(const ImageFormat& format, bool non_finite, TestContext& context);
/// With `is_constant`, the sampler is in the kernel's source, and not an argument.
PlanResult test_sampling(const ImageFormat& format, const Sampler& sampler, bool is_constant,
                         TestContext& context);

/// Launches a kernel. Its first argument is added, and gets a colour from each work-item.
TestPlan reading_plan(api::Script& script, const std::string& kernel, api::Terms arguments,
                      const Expected& expected, std::size_t items);

/// The cases that read, write and measure each type of image in a kernel.
void add_type_cases(std::vector<TableSuite::Row>& rows);

/// Creates an image of each format, for reading and for writing.
TestPlan creation_plan(const std::vector<ImageFormat>& formats, const TestContext& context);

}  // namespace clproof::driver::image
