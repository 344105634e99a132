#pragma once

#include "harness/check/grouping.hpp"
#include "harness/check/runner.hpp"
#include "harness/observer.hpp"

namespace clproof {

/// Shrinks the failures that their suites can shrink, and groups them again by what is left of
/// each.
void triage(CheckResults& run, const RunSettings& settings, const Observer& observer);

}  // namespace clproof
