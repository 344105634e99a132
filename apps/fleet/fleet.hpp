#pragma once

#include <clproof/error.hpp>
#include "common/report.hpp"
#include "jobs.hpp"
#include "ranks.hpp"
#include "settings.hpp"

#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace clproof {

/// One rank, as the leader knows it.
struct Member {
  bool is_sound() const { return !fault; }
  /// Such as "node7, rank 3, device 1 (NVIDIA H200, PCI ...)".
  std::string label() const;
  /// Its label and its fault, which it must have.
  std::string fault_line() const;

  template <class Job>
  void send(const Job& job) {
    worker->send(Request::of(job), timeout);
  }

  /// The job's result, if that has come. If a fault has, the member is no longer sound. Throws
  /// Cancelled after an interruption.
  template <class Job>
  std::optional<typename Job::Result> poll(const IsolatedWorker::EventHandler& on_event = {}) {
    if (stop.stop_requested()) throw Cancelled();
    std::optional<Response> response = worker->poll();
    for (; response && response->kind == Response::Kind::event; response = worker->poll())
      on_event(response->body);
    if (!response) return std::nullopt;
    Reply<Job> reply(*response);
    if (!reply.result) fault = reply.fault;
    return std::move(reply.result);
  }

  int rank = 0;
  Ranks::Location location;
  DeviceWorker* worker = nullptr;
  double timeout = 0;
  std::stop_token stop;
  std::optional<DeviceInfo> device;
  std::optional<Fault> fault;
  /// What its entry in the report has beyond the above.
  Json results = Json::object();
};

/// Sends every sound member its job, and passes each result to `take`.
template <class Job>
void ask_all(std::vector<Member>& members, const std::function<Job(const Member&)>& job_for,
             const std::function<void(Member&, const typename Job::Result&)>& take) {
  std::vector<Member*> asked;
  for (Member& member : members) {
    if (member.is_sound()) asked.emplace_back(&member)->send(job_for(member));
  }
  for (; !asked.empty(); doze()) {
    std::erase_if(asked, [&](Member* member) {
      const auto result = member->poll<Job>();
      if (result) take(*member, *result);
      return result || !member->is_sound();
    });
  }
}

/// What the leader's commands work with.
class Fleet {
 public:
  Fleet(Ranks& ranks, FleetSettings& given, const std::stop_token& stop);

  /// Gives each member the next device of its host.
  void introduce(bool fp64 = false);
  /// Gives a fault to each member whose rank has been lost while it had nothing to do.
  void call_roll();
  bool is_interrupted() const { return stop_.stop_requested(); }
  const std::stop_token& stop() const { return stop_; }

  /// Adds "ranks" to the report.
  void add_ranks(Report& report) const;
  /// Does that, names the members with faults, and finishes the report, given the code for the
  /// others' results. With `has_spares`, a device that is absent is no failure.
  Exit conclude(Report& report, Exit of_results, bool has_spares = false) const;

  FleetSettings& settings;
  std::vector<Member> members;

 private:
  Ranks& ranks_;
  std::stop_token stop_;
  Stopwatch stopwatch_;
};

/// A line for each sound member: "ok", or the first wrong one of its results under `key`, and how
/// many there are. Gives whether all were right.
bool report_results(const std::vector<Member>& members, const char* key, const Report& report);

}  // namespace clproof
