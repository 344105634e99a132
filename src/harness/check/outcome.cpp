#include "harness/check/outcome.hpp"

namespace clproof {

void CheckCounts::add(const GroupedResults& run) {
  for (const CaseResult& result : run.results) {
    if (result.status == CaseStatus::pass) ++passed;
    if (result.status == CaseStatus::advisory) ++advisory;
    if (result.status == CaseStatus::skip) ++skipped;
    if (result.status == CaseStatus::internal) ++internal;
  }
  for (const FailureGroup& group : run.groups)
    (group.expected ? expected : failed) += group.members.size();
  not_run += run.not_run;
  interrupted |= run.interrupted || run.not_run > 0;
}

CheckOutcome CheckCounts::outcome() const {
  if (failed > 0) return CheckOutcome::failed;
  if (internal > 0) return CheckOutcome::incomplete;
  if (interrupted) return CheckOutcome::interrupted;
  if (passed + advisory + expected > 0) return CheckOutcome::passed;
  return skipped > 0 ? CheckOutcome::all_skipped : CheckOutcome::no_cases;
}

CheckCounts counts_of(const GroupedResults& run) {
  CheckCounts counts;
  counts.add(run);
  return counts;
}

std::string_view why_unverified(CheckOutcome outcome) {
  if (outcome == CheckOutcome::all_skipped) return "The device lacks what every chosen case needs.";
  return outcome == CheckOutcome::no_cases ? "This shard has no cases; use fewer shards." : "";
}

}  // namespace clproof
