#pragma once

#include "harness/check/grouping.hpp"
#include "harness/check/runner.hpp"

namespace clproof {

/// Shrinks the failures that their suites can shrink, and groups them again by what is left of
/// each.
void triage(DeviceResults& run, const RunSettings& settings, const Control& control);

}  // namespace clproof
