#pragma once

#include "fleet.hpp"

namespace clproof::fleet {

// What the leader does for each command.

Exit run_check(Fleet& fleet, Report& report);
Exit run_bench(Fleet& fleet, Report& report);
Exit run_soak(Fleet& fleet, Report& report);
Exit run_mandelbrot(Fleet& fleet, Report& report);

}  // namespace clproof::fleet
