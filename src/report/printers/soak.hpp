#pragma once

#include "common/report.hpp"
#include "soak/outcome.hpp"

namespace clproof {

/// Adds a soak that has ended to the report, as text and as JSON.
void summarise_soak(const SoakOutcome& outcome, Report& report);

Exit exit_of(const SoakOutcome& outcome);

}  // namespace clproof
