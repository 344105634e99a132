#include "harness/check/junit.hpp"

#include "core/base/text.hpp"

#include <fmt/core.h>

namespace clproof {
namespace {

JunitCase::Outcome outcome_of(CaseStatus status, bool expected) {
  using enum JunitCase::Outcome;
  if (is_pass(status)) return passed;
  if (expected || status == CaseStatus::skip) return skipped;
  return status == CaseStatus::fail || status == CaseStatus::flaky ? failure : error;
}

}  // namespace

std::vector<JunitCase> junit_cases(const GroupedResults& run, bool interrupted) {
  std::vector<JunitCase> cases;
  for (const CaseResult& result : run.results) {
    const FailureGroup* group = run.group_of(cases.size());
    const bool expected = group != nullptr && group->expected;
    cases.push_back({result.name, result.seconds, outcome_of(result.status, expected),
                     fmt::format("{}{}: {}", expected ? "expected " : "", name_of(result.status),
                                 result.detail)});
    if (group != nullptr) cases.back().remarks = remarks_on(*group, result);
    if (result.status == CaseStatus::advisory)
      cases.back().remarks = {"advisory: " + result.detail};
  }
  if (interrupted) {
    cases.push_back({"clproof/interrupted", 0, JunitCase::Outcome::error,
                     fmt::format("error: the run was interrupted, with {} not run",
                                 count_of(run.not_run, "case"))});
  }
  return cases;
}

}  // namespace clproof
