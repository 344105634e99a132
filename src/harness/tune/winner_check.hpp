#pragma once

#include "harness/tune/evaluator.hpp"

namespace clproof {

/// Sanitizes the fastest candidates in turn. Journals keep none of this, so it is done again under
/// each run's options.
class WinnerCheck {
 public:
  WinnerCheck(const Tunable& tunable, const TuneRequest& request, Evaluator& evaluator)
      : tunable_(tunable), request_(request), evaluator_(evaluator) {}

  /// If it probably has a faster one's fault, this marks it as skipped.
  bool passes_over(Candidate& candidate) const;
  /// It gives the candidate its findings, and any failure that they mean.
  bool passes(Candidate& candidate);

  /// The fastest first.
  const std::vector<Candidate>& rejected() const { return rejected_; }

 private:
  const Tunable& tunable_;
  const TuneRequest& request_;
  Evaluator& evaluator_;
  std::vector<Candidate> rejected_;
};

}  // namespace clproof
