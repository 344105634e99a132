#pragma once

#include "core/formats/junit_xml.hpp"
#include "harness/check/grouping.hpp"

#include <vector>

namespace clproof {

/// Wrong and flaky results are failures, expected ones are skipped, and all else that went wrong is
/// an error, an interruption too. An advisory result passes, with its advice as output.
std::vector<JunitCase> junit_cases(const GroupedResults& run, bool interrupted);

}  // namespace clproof
