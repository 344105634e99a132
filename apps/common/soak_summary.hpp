#pragma once

#include "common/report.hpp"
#include "soak/outcome.hpp"

namespace clproof {

/// Adds a soak that has ended to the report, as text and as JSON. Gives the exit code that it calls
/// for.
Exit summarise_soak(const SoakOutcome& outcome, Report& report);

}  // namespace clproof
