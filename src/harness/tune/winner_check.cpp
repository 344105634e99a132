#include "harness/tune/winner_check.hpp"

#include "core/base/lists.hpp"
#include "harness/check/sanitizing.hpp"
#include "harness/tune/search.hpp"

#include <fmt/format.h>

namespace clproof {

bool WinnerCheck::passes_over(Candidate& candidate) const {
  if (candidate.macros == tunable_.space.macros_of(tunable_.defaults) ||
      may_escape_fault(candidate.macros, transformed(rejected_, &Candidate::macros)))
    return false;
  candidate = {
      candidate.macros, ResultStatus::skip,
      fmt::format("it was not sanitized, because {} faster ones were rejected", rejected_.size())};
  return true;
}

bool WinnerCheck::passes(Candidate& candidate) {
  if (!tunable_.is_users()) return true;
  const auto [is_on, is_strict] = request_.sanitizer;
  const CaseResult result = with_sanitization(
      {}, is_on ? evaluator_.sanitize(candidate.macros) : no_sanitization(), is_strict);
  candidate.sanitization = result.sanitization;
  if (is_pass(result.status)) return true;
  candidate = {candidate.macros,    result.status,
               result.detail,       {},
               result.sanitization, blame_for(result, is_strict, {})};
  rejected_.push_back(candidate);
  if (request_.on_candidate) request_.on_candidate(candidate);
  return false;
}

}  // namespace clproof
