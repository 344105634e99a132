#pragma once

#include <clproof/error.hpp>
#include "harness/check/case.hpp"
#include "harness/measure/verdict_json.hpp"

#include <nlohmann/json.hpp>

// Journals store results in this form, so keys may be added but not changed.

namespace clproof {

inline void to_json(nlohmann::json& json, CaseStatus status) { json = name_of(status); }

inline void from_json(const nlohmann::json& json, CaseStatus& status) {
  const std::optional<CaseStatus> named = status_named(json.get<std::string>());
  if (!named) throw InputError("a case has an unknown status");
  status = *named;
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CaseResult, name, status, detail, symptom, first_status, seconds,
                                   average_ns, best_ns, accuracy, profile, build_log)

}  // namespace clproof
