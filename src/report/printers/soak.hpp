#pragma once

#include "core/formats/json.hpp"
#include "harness/measure/model_rates.hpp"
#include "soak/results.hpp"

#include <string>

// The results of a soak, in each format.

namespace clproof::report {

/// With `quiet`, only the warnings, the failures and the verdict.
std::string soak_text(const soak::SoakResults& run, bool quiet);
/// A table of the slowest and fastest device of each model. `heading` names what was timed.
std::string rate_ranges_text(const ModelRates& rates, const std::string& heading);

/// Adds the keys of "Soak reports" in docs/formats.md.
void add_json(Json& report, const soak::SoakResults& run);

/// A suite for each device with a case for each load, and one suite for what concerns no device.
std::string junit_of(const soak::SoakResults& run);

/// Metrics in Prometheus's text format.
std::string prometheus_text(const soak::SoakResults& run, bool has_ended);

}  // namespace clproof::report
