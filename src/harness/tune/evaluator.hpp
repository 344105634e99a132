#pragma once

#include "core/base/temporary_folder.hpp"
#include "harness/tune/jobs.hpp"
#include "harness/tune/tune.hpp"
#include "harness/workers/isolated_worker.hpp"

#include <deque>
#include <functional>
#include <map>
#include <stdexcept>
#include <vector>

namespace clproof {

/// No candidate can be judged, because what they are compared with has failed.
struct ReferenceFailure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Worker processes that build and verify candidates together, and time them one at a time. Each
/// candidate is timed by the process that built it. A stop throws Cancelled.
class Evaluator {
 public:
  /// Each worker keeps the `max_kept` fastest of its programs.
  Evaluator(const Tunable& tunable, const TuneRequest& request, const DescribedDevice& device,
            std::size_t max_kept, std::stop_token stop);

  /// Gives those that passed, and calls `on_rejection` for the rest. No new one starts once
  /// `may_start` is false. Throws InputError or ReferenceFailure if the search cannot go on.
  std::vector<Macros> verify(std::vector<Macros> waiting, bool thorough,
                             const std::function<bool()>& may_start,
                             const std::function<void(const Candidate&)>& on_rejection);
  /// Times a verified candidate, and adds the runs to `seconds`. Its samples are of them all.
  Candidate time(const Macros& macros, std::size_t min_runs, double seconds_to_beat,
                 std::vector<double>& seconds);
  /// For a user's candidate that has been verified.
  Sanitization sanitize(const Macros& macros);

  /// After a stop: lets later jobs finish.
  void ignore_stop() { stop_ = {}; }

  /// How many candidates can be built at once. It is 0 until one has run and shown its size.
  std::size_t jobs() const { return jobs_; }
  /// What the first candidate that passed was compared with.
  const std::string& remark() const { return remark_; }
  /// The whole message on the first invalid candidate.
  std::string first_refusal;

 private:
  IsolatedWorker& builder_of(const Macros& macros);
  TuneTarget target_for(const IsolatedWorker& worker) const;
  Candidate judge(const Macros& macros, const Reply<VerifyCandidateJob>& reply, double seconds);
  Candidate judge_fault(const Macros& macros, const Fault& fault);

  const std::string& definition_;
  const TuneRequest& request_;
  const DeviceInfo& device_;
  std::stop_token stop_;
  TemporaryFolder folder_;
  TuneTarget target_;
  Timeouts timeouts_;
  bool adapts_timeout_ = false;
  std::size_t jobs_ = 0;
  std::string remark_;
  WorkerPool pool_;
  std::deque<IsolatedWorker> workers_;
  /// The index of the worker that built each candidate.
  std::map<Macros, std::size_t> builders_;
};

}  // namespace clproof
