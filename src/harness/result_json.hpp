#pragma once

#include <clproof/error.hpp>
#include <clproof/timing.hpp>
#include "core/formats/json.hpp"
#include "harness/check/case.hpp"

namespace clproof {

inline void to_json(nlohmann::json& json, ResultStatus status) { json = name_of(status); }

inline void from_json(const nlohmann::json& json, ResultStatus& status) {
  const std::optional<ResultStatus> named = status_named(json.get<std::string>());
  if (!named) throw InputError("a result has an unknown status");
  status = *named;
}

inline void to_json(nlohmann::json& json, Finding::Kind kind) { json = name_of(kind); }

inline void from_json(const nlohmann::json& json, Finding::Kind& kind) {
  const std::optional<Finding::Kind> named = finding_kind_named(json.get<std::string>());
  if (!named) throw InputError("a finding is of an unknown kind");
  kind = *named;
}

inline void to_json(nlohmann::json& json, Blame::Party party) { json = name_of(party); }

inline void from_json(const nlohmann::json& json, Blame::Party& party) {
  party = party_named(json.get<std::string>()).value_or(Blame::Party::unknown);
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Samples, median, spread, count)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Verdict, checked, wrong, set_aside, worst_ratio, worst,
                                   worst_item)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Accuracy, ulps, allowed_ulps, input)

// Journals store results in this form, so keys may be added but not changed.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceLine, file, line, function, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WorkItemStep, action, work_item, stack)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, kind, is_note, message, step, other)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sanitization, findings, obstacle, has_unplaced_error, seconds,
                                   unverified_outputs, is_wanted)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Blame, party, reason)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CaseResult, name, status, detail, symptom, first_status, seconds,
                                   average_ns, best_ns, accuracy, profile, build_log, sanitization,
                                   blame, rule)

}  // namespace clproof
