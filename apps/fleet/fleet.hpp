#pragma once

#include <clproof/error.hpp>
#include "common/report.hpp"
#include "jobs.hpp"
#include "member.hpp"
#include "settings.hpp"

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <stop_token>
#include <vector>

namespace clproof::fleet {

class Exchange;

/// How `Fleet::run` gets jobs, and what it does with their replies.
template <class Job>
struct Dispatcher {
  /// The job for a member that is idle, if there is one for it now.
  std::function<std::optional<Job>(const Member&)> next_job;
  /// Gets the job's result, or nothing if the member has had a fault.
  std::function<void(Member&, std::optional<typename Job::Result>)> on_end;
  std::function<void(Member&, const nlohmann::json&)> on_event;
  /// Optional. It is called after each poll of all the members.
  std::function<void()> tick;
};

/// All the ranks, as rank 0 sees them. It leads, and the others follow.
class Fleet {
 public:
  Fleet(Exchange& exchange, DeviceWorker& own_worker, FleetSettings& parsed, std::stop_token stop);

  /// Gives each member the next device of its host.
  void assign_devices(bool fp64 = false);

  /// Keeps the healthy members busy until no job is left for any. Throws Cancelled if interrupted.
  template <class Job>
  void run(const Dispatcher<Job>& dispatcher);
  /// Runs one job on each healthy member, and passes each result to `take`.
  template <class Job>
  void run_on_all(const std::function<Job(const Member&)>& job_for,
                  const std::function<void(Member&, typename Job::Result)>& take);

  /// Gives a fault to each member whose rank was lost while it had nothing to do.
  void ping_ranks();
  bool is_interrupted() const { return stop_.stop_requested(); }
  const std::stop_token& stop() const { return stop_; }

  /// Adds "ranks" and "seconds" to the report.
  void add_json(Report& report) const;
  /// Does that, names the members with faults, and finishes the report. `code` is that of the
  /// members' results. With `has_spares`, a missing device is no failure.
  Exit finish(Report& report, Exit code, bool has_spares = false) const;

  FleetSettings& settings;
  std::vector<Member> members;

 private:
  Exchange& exchange_;
  std::vector<std::unique_ptr<DeviceWorker>> remote_workers_;
  std::stop_token stop_;
  Stopwatch stopwatch_;
};

// What the leader does for each command.
Exit run_check(Fleet& fleet, Report& report);
Exit run_bench(Fleet& fleet, Report& report);
Exit run_soak(Fleet& fleet, Report& report);
Exit run_mandelbrot(Fleet& fleet, Report& report);

/// What the other ranks do: they pass the leader's requests to their workers, until it ends.
void follow(Exchange& exchange, DeviceWorker& worker, const std::stop_token& stop);

template <class Job>
void Fleet::run(const Dispatcher<Job>& dispatcher) {
  std::set<int> busy;
  const auto collect = [&](Member& member) {
    std::optional<Response> response = member.worker->poll();
    for (; response && response->kind == Response::Kind::event; response = member.worker->poll())
      dispatcher.on_event(member, response->body);
    if (!response) return;
    busy.erase(member.rank);
    Reply<Job> reply(*response);
    if (!reply.result) member.fault = reply.fault;
    dispatcher.on_end(member, std::move(reply.result));
  };
  const auto poll = [&] {
    // The end of one job may make work for a member that has already been passed.
    const bool was_idle = busy.empty();
    for (Member& member : members) {
      if (busy.contains(member.rank)) collect(member);
      if (busy.contains(member.rank) || !member.is_healthy()) continue;
      if (const std::optional<Job> job = dispatcher.next_job(member)) {
        member.worker->send(Request::of(*job), settings.timeout);
        busy.insert(member.rank);
      }
    }
    if (dispatcher.tick) dispatcher.tick();
    return was_idle && busy.empty();
  };
  if (!poll_until(poll, stop_)) throw Cancelled();
}

template <class Job>
void Fleet::run_on_all(const std::function<Job(const Member&)>& job_for,
                       const std::function<void(Member&, typename Job::Result)>& take) {
  std::set<int> asked;
  const auto next_job = [&](const Member& member) {
    return asked.insert(member.rank).second ? std::optional(job_for(member)) : std::nullopt;
  };
  const auto on_end = [&](Member& member, std::optional<typename Job::Result> result) {
    if (result) take(member, *std::move(result));
  };
  run<Job>({next_job, on_end});
}

}  // namespace clproof::fleet
