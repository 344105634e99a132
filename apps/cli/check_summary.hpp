#pragma once

#include "common/report.hpp"
#include "harness/check/grouping.hpp"

#include <string>

namespace clproof {

/// Such as "fail half/vload_half/global: ...", on one line.
std::string result_line(const CaseResult& result);

/// Adds a device's results to the report, as text and as JSON. The device must be the report's
/// last. Gives the exit code that they call for.
Exit summarise_check(const DeviceResults& run, const Expectations& expectations,
                     const DeviceFlags& flags, Report& report);

}  // namespace clproof
