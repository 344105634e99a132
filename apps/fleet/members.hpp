#pragma once

#include "common/report.hpp"
#include "jobs.hpp"
#include "ranks.hpp"
#include "settings.hpp"

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace clproof {

/// One rank, as the leader knows it.
struct Member {
  bool is_sound() const { return !fault; }
  /// Such as "node7, rank 3, device 1 (NVIDIA H200)".
  std::string label() const;

  template <class Job>
  void send(const Job& job) {
    worker->send(Request::of(job), timeout);
  }

  /// The job's result, if that has come. If a fault has, the member is no longer sound.
  template <class Job>
  std::optional<typename Job::Result> poll() {
    const std::optional<Response> response = worker->poll();
    if (!response) return std::nullopt;
    Reply<Job> reply(*response);
    if (!reply.result) fault = reply.fault;
    return std::move(reply.result);
  }

  int rank = 0;
  Ranks::Location location;
  std::unique_ptr<DeviceWorker> worker;
  double timeout = 0;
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

/// Gives each member the next device of its host.
void introduce(std::vector<Member>& members, const FleetSettings& settings, bool fp64);

/// Its entry in the report.
Json json_of(const Member& member);

}  // namespace clproof
