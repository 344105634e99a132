#include "report/printers/junit.hpp"

#include "core/base/text.hpp"

#include <fmt/core.h>

namespace clproof::report {
namespace {

JunitCase::Outcome outcome_of(ResultStatus status, bool expected) {
  using enum JunitCase::Outcome;
  if (is_pass(status)) return passed;
  if (expected || status == ResultStatus::skip) return skipped;
  return status == ResultStatus::fail || status == ResultStatus::flaky ? failure : error;
}

}  // namespace

std::vector<JunitCase> junit_cases(const GroupedResults& run, bool interrupted) {
  std::vector<JunitCase> cases;
  for (const CaseResult& result : run.results) {
    const FailureGroup* group = run.group_of(cases.size());
    const bool expected = result.expected;
    cases.push_back({result.name, result.seconds, outcome_of(result.status, expected),
                     fmt::format("{}{}: {}", expected ? "expected " : "", name_of(result.status),
                                 result.detail)});
    std::vector<std::string>& remarks = cases.back().remarks;
    if (group != nullptr) remarks = remarks_on(*group, result);
    if (result.status == ResultStatus::advisory) remarks = {"advisory: " + result.detail};
    if (const std::optional<Sanitization>& found = result.sanitization) {
      if (group == nullptr) remarks = lines_of(found->findings);
      if (found->has_obstacle()) remarks.push_back("Not sanitized: " + found->obstacle);
    }
  }
  if (interrupted) {
    cases.push_back({"clproof/interrupted", 0, JunitCase::Outcome::error,
                     fmt::format("error: the run was interrupted, with {} not run",
                                 count_of(run.not_run, "case"))});
  }
  return cases;
}

std::string junit_of(std::span<const CheckResults> runs, bool interrupted) {
  std::vector<JunitSuite> suites;
  for (const CheckResults& run : runs) {
    JunitSuite& suite = suites.emplace_back();
    suite.device = run.device.info();
    if (runs.size() > 1) suite.key = device_key(run.device.info());
    suite.cases = junit_cases(run, interrupted && (run.not_run > 0 || &run == &runs.back()));
  }
  return junit_xml("check", suites);
}

}  // namespace clproof::report
