#pragma once

#include "harness/journal.hpp"
#include "harness/tune/tune.hpp"

namespace clproof {

/// The candidates of one search in the request's journal, which may hold other searches too.
class CandidateJournal {
 public:
  CandidateJournal(const Tunable& tunable, const TuneRequest& request, const DeviceInfo& device);

  /// What earlier runs found, in the order that they tried them.
  const std::vector<Candidate>& earlier() const { return earlier_; }
  void add(const Candidate& candidate);

 private:
  Journal open(const Space& space, const TuneRequest& request);

  /// A hash of all that the times depend on. It marks this search's lines.
  std::string search_;
  /// Opening the journal fills this.
  std::vector<Candidate> earlier_;
  Journal journal_;
};

}  // namespace clproof
