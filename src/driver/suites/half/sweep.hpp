#pragma once

#include "driver/suites/half/cases.hpp"
#include "harness/check/test_context.hpp"

namespace clproof::driver::half {

/// Stores every float with a case's function.
PlanResult sweep(const Case& test, TestContext& context);

}  // namespace clproof::driver::half
