#pragma once

#include "checks/half/cases.hpp"
#include "checks/test_context.hpp"

namespace clproof::half {

/// Stores every float with a case's function.
PlanResult sweep(const Case& test, TestContext& context);

}  // namespace clproof::half
