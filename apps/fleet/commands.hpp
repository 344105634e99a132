#pragma once

#include "members.hpp"

namespace clproof {

// What the leader does for each command.

Exit check_fleet(Fleet& fleet, Report& report);
Exit benchmark_fleet(Fleet& fleet, Report& report);
Exit soak_fleet(Fleet& fleet, Report& report);
Exit distribute_rendering(Fleet& fleet, Report& report);

}  // namespace clproof
