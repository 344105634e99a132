#pragma once

#include "members.hpp"

#include <vector>

namespace clproof {

// What the leader does for each command. Each gives whether every result was right, and leaves
// the faults of whole members for its caller to report.

bool survey_checks(const FleetSettings& settings, std::vector<Member>& members, Report& report);
bool survey_benchmarks(const FleetSettings& settings, std::vector<Member>& members, Report& report);
bool distribute_rendering(const FleetSettings& settings, std::vector<Member>& members,
                          Report& report);

}  // namespace clproof
