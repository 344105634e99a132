#pragma once

#include "kernels/sanitizer/instrument.hpp"

namespace clproof::kernels::sanitizer {

/// The range of the plan's launch. A driver may choose another size of work-group for an
/// instrumented kernel, so where that matters, this has the size that it gives the plain one.
Range range_of_plain_launch(const InstrumentedBuilds& builds, const TestPlan& plan,
                            TestContext& context);

}  // namespace clproof::kernels::sanitizer
