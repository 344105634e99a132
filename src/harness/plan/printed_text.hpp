#pragma once

#include "harness/plan/judge.hpp"

#include <functional>
#include <string>

namespace clproof {

/// What the whole process writes to standard output during `action`.
std::string printed_during(const std::function<void()>& action);

/// Compares the lines in turn. The profile's messages are the expected lines that were wrong, and
/// the location is the first of those.
PlanResult judge_printed(const std::string& expected, const std::string& actual);

}  // namespace clproof
