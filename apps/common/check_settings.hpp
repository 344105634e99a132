#pragma once

#include "common/device_flags.hpp"
#include "common/report.hpp"
#include "harness/check/expectations.hpp"
#include "harness/check/grouping.hpp"
#include "harness/check/outcome.hpp"
#include "harness/check/runner.hpp"

namespace clproof {

/// For running cases in copies of this program.
RunSettings check_settings(const DeviceFlags& flags);

/// An interrupted run goes on to end by its signal, whatever this gives.
Exit exit_for(CheckOutcome outcome);

/// One entry of a report's "cases".
Json json_of(const CaseResult& result, const Expectations& expectations, const DeviceInfo& device);
/// And one of its "faults".
Json json_of(const FailureGroup& group, const GroupedResults& run);

}  // namespace clproof
