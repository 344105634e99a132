#pragma once

#include "core/formats/json.hpp"
#include "harness/bench/baseline.hpp"
#include "harness/bench/bench.hpp"
#include "harness/check/grouping.hpp"
#include "harness/tune/tune.hpp"

// Results as parts of a JSON report, which docs/formats.md describes.

namespace clproof::kernels {
struct DiagnoseResults;
}

namespace clproof::report {

/// One entry of "cases", and one of "faults".
Json json_of(const CaseResult& result);
Json json_of(const FailureGroup& group, const GroupedResults& run);
/// One entry of "benchmarks".
Json json_of(const Measurement& measurement);

void add_json(Json& report, const kernels::DiagnoseResults& run);
// Each adds the results of the last of the report's "devices".
void add_json(Json& report, const CheckResults& run, bool timing);
void add_json(Json& report, const BenchResults& run, const EarlierRates* earlier);
void add_json(Json& report, const TuneResults& run, const Tunable& tunable);

}  // namespace clproof::report
