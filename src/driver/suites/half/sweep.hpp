#pragma once

#include "harness/check/test_context.hpp"
#include "driver/suites/half/cases.hpp"

namespace clproof::half {

/// Stores every float with a case's function.
PlanResult sweep(const Case& test, TestContext& context);

}  // namespace clproof::half
