#pragma once

#include "harness/workers/isolated_worker.hpp"
#include "kernels/tuning/jobs.hpp"

#include <deque>
#include <functional>
#include <map>
#include <stop_token>
#include <vector>

namespace clproof {

/// Worker processes that build and verify candidates together, and time them one at a time. Each
/// candidate is timed by the process that built it. A stop throws Cancelled.
class WorkerPool {
 public:
  WorkerPool(std::vector<std::string> command, TuneTarget target, std::stop_token stop);

  /// Calls `on_reply` for each candidate as it ends. No new one starts once `may_start` is false.
  void verify(std::vector<Macros> waiting, bool thorough, const std::function<bool()>& may_start,
              const std::function<void(const Macros&, const Reply<VerifyCandidateJob>&)>& on_reply);
  Reply<TimeCandidateJob> time(const Macros& macros, std::size_t fewest_runs,
                               double seconds_to_beat);

  /// After a stop: drops the jobs that were running, and lets later ones finish.
  void resume();

  void stop_moving_inputs() { target_.request.may_move_inputs = false; }

  /// It never shrinks.
  void grow(std::size_t size);

  Timeouts timeouts;

 private:
  std::vector<std::string> command_;
  TuneTarget target_;
  std::stop_token stop_;
  std::deque<IsolatedWorker> workers_;
  std::map<Macros, std::size_t> builders_;
};

}  // namespace clproof
