#pragma once

#include "core/formats/junit_xml.hpp"
#include "harness/check/grouping.hpp"

#include <span>
#include <string>
#include <vector>

namespace clproof::report {

/// An interrupted run gets one more case, an error, so that it cannot look like a pass.
std::vector<JunitCase> junit_cases(const GroupedResults& run, bool interrupted);

/// The XML of a check, with a suite for each device.
std::string junit_of(std::span<const CheckResults> runs, bool interrupted);

}  // namespace clproof::report
