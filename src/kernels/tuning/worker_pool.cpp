#include "kernels/tuning/worker_pool.hpp"

#include <clproof/error.hpp>

#include <algorithm>
#include <optional>
#include <thread>

namespace clproof {

WorkerPool::WorkerPool(std::vector<std::string> command, TuneTarget target, std::stop_token stop)
    : command_(std::move(command)), target_(std::move(target)), stop_(std::move(stop)) {
  grow(1);
}

void WorkerPool::grow(std::size_t size) {
  while (workers_.size() < size) workers_.emplace_back(command_);
}

void WorkerPool::resume() {
  stop_ = {};
  for (IsolatedWorker& worker : workers_) worker.reset();
}

void WorkerPool::verify(
    std::vector<Macros> waiting, bool thorough, const std::function<bool()>& may_start,
    const std::function<void(const Macros&, const Reply<VerifyCandidateJob>&)>& on_reply) {
  std::vector<std::optional<Macros>> running(workers_.size());
  const auto start_next = [&](std::size_t worker) {
    const auto next = std::find_if(waiting.begin(), waiting.end(), [&](const Macros& macros) {
      return !builders_.contains(macros) || builders_.at(macros) == worker;
    });
    if (next == waiting.end() || !may_start()) return;
    workers_[worker].send(Request::of(VerifyCandidateJob{target_, *next, thorough}), timeouts);
    builders_[*next] = worker;
    running[worker] = *next;
    waiting.erase(next);
  };
  for (std::size_t worker = 0; worker < running.size(); ++worker) start_next(worker);
  while (
      std::any_of(running.begin(), running.end(), std::mem_fn(&std::optional<Macros>::has_value))) {
    if (stop_.stop_requested()) throw Cancelled();
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    for (std::size_t worker = 0; worker < running.size(); ++worker) {
      const std::optional<Response> response =
          running[worker] ? workers_[worker].poll({}) : std::nullopt;
      if (!response) continue;
      const Reply<VerifyCandidateJob> reply(*response);
      if (reply.result && reply.result->strayed) workers_[worker].reset();
      on_reply(*std::exchange(running[worker], std::nullopt), reply);
      start_next(worker);
    }
  }
}

Reply<TimeCandidateJob> WorkerPool::time(const Macros& macros, std::size_t fewest_runs,
                                         double seconds_to_beat) {
  return workers_[builders_.at(macros)].call(
      TimeCandidateJob{target_, macros, fewest_runs, seconds_to_beat}, timeouts, stop_);
}

}  // namespace clproof
