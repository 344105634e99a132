#pragma once

#include "soak/jobs.hpp"
#include "soak/soak.hpp"

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace clproof::soak {

/// Has one device's worker run each load in turn, and records what comes back.
class DeviceSoak {
 public:
  using ErrorHandler = std::function<void(const std::string& line)>;

  /// Starts the first turn. The result needs only its device. It, the request and the worker must
  /// outlive this.
  DeviceSoak(const SoakRequest& request, DeviceWorker& worker, DeviceResult& result,
             ErrorHandler on_error)
      : request_(request),
        worker_(worker),
        result_(result),
        on_error_(std::move(on_error)),
        usual_seconds_(request.loads.size()) {
    const RateHistory empty(result.info.type == DeviceType::cpu);
    for (const LoadInfo& load : request.loads)
      result.loads.push_back({.name = load.name, .unit = load.unit, .history = empty});
    result.wanted_bytes = wanted_bytes();
    start_turn();
  }

  /// If a turn has ended, records it and starts the next. `seconds` counts from the soak's start.
  void poll(double seconds) {
    if (has_ended_) return;
    result_.seconds = seconds;
    const std::optional<Response> response = worker_.poll();
    if (deadline_) detect_stall();
    if (!response) return;
    const Reply<TurnJob> reply(*response);
    if (!reply.result) {
      result_.loads[current()].ending = {now(), reply.fault};
      has_ended_ = true;
      return on_error_(result_.label() + ": " + reply.fault.detail);
    }
    record(*reply.result);
    if (++turns_done_ == result_.loads.size()) deadline_ = seconds + request_.duration;
    // However short the duration, each load gets a second turn, which gives it a rate.
    has_ended_ = result_.finished = turns_done_ >= 2 * result_.loads.size() && seconds >= deadline_;
    if (!has_ended_) start_turn();
  }

  bool has_ended() const { return has_ended_; }
  double fraction_done() const {
    if (has_ended_) return 1;
    return deadline_ ? std::min(result_.seconds / *deadline_, 1.0) : 0;
  }

 private:
  // Turns are short, so that each load meets every temperature and a short run has many samples.
  double turn_seconds() const { return std::clamp(request_.duration / 100, 0.1, 1.0); }

  std::uint64_t wanted_bytes() const {
    const std::uint64_t all = result_.info.global_memory_bytes;
    if (request_.memory_fraction)
      return static_cast<std::uint64_t>(*request_.memory_fraction * static_cast<double>(all));
    return std::min(request_.memory_bytes.value_or(default_memory_bytes(result_.info)), all);
  }

  void start_turn() {
    turn_start_ = result_.seconds;
    const double seconds = deadline_ ? std::min(turn_seconds(), *deadline_ - turn_start_) : 0;
    const TurnJob job{.device = {result_.info.platform_index, result_.info.index},
                      .flags = request_.flags,
                      .use_cache = request_.use_cache,
                      .seed = request_.seed,
                      .memory_bytes = result_.wanted_bytes,
                      .load = result_.loads[current()].name,
                      .seconds = seconds};
    worker_.send(Request::of(job), request_.timeout);
  }

  // The rates would not show it, because one long turn does not move a median.
  void detect_stall() {
    // Suspending the process adds less than this to an AwakeClock.
    constexpr double slack_seconds = 2;
    const double taken = result_.seconds - turn_start_;
    std::optional<Stall>& longest = result_.loads[current()].longest_stall;
    if (taken > 2 * usual_seconds_[current()] + slack_seconds &&
        (!longest || taken > longest->seconds))
      longest = {turn_start_, taken};
  }

  void record(const TurnResult& turn) {
    LoadResult& load = result_.loads[current()];
    load.skip_reason = turn.skip_reason;
    load.passes += turn.passes;
    load.wrong_passes += turn.wrong_passes;
    result_.covered_bytes = std::max(result_.covered_bytes, turn.covered_bytes);
    if (deadline_ && turn.rate > 0) load.history.add({turn_start_, turn.rate});
    usual_seconds_[current()] = std::max(result_.seconds - turn_start_, turn_seconds());
    for (std::size_t index = 0; index < turn.findings.size(); ++index) {
      if (index == load.errors.size()) {
        // A new finding ends its turn, so it was made just now.
        load.errors.push_back({now(), turn.findings[index]});
        on_error_(result_.label() + ": " + load.name + ": " + load.errors.back().text());
      }
      load.errors[index].finding = turn.findings[index];
    }
  }

  EventTime now() const { return {result_.seconds, std::time(nullptr)}; }

  /// The index of the load whose turn it is.
  std::size_t current() const { return turns_done_ % result_.loads.size(); }

  const SoakRequest& request_;
  DeviceWorker& worker_;
  DeviceResult& result_;
  ErrorHandler on_error_;
  std::size_t turns_done_ = 0;
  double turn_start_ = 0;
  /// How long each load's last turn took, or was meant to take if that is longer.
  std::vector<double> usual_seconds_;
  /// When the duration is up. It is unknown until the first round of turns has prepared the loads.
  std::optional<double> deadline_;
  bool has_ended_ = false;
};

}  // namespace clproof::soak
