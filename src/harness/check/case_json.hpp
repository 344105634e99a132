#pragma once

#include "harness/check/case.hpp"
#include "harness/measure/verdict_json.hpp"
#include "harness/result_json.hpp"

#include <nlohmann/json.hpp>

// Journals store results in this form, so keys may be added but not changed.

namespace clproof {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CaseResult, name, status, detail, symptom, first_status, seconds,
                                   average_ns, best_ns, accuracy, profile, build_log)

}  // namespace clproof
