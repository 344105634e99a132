#pragma once

#include "soak/jobs.hpp"
#include "soak/soak.hpp"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace clproof::soak {

/// Has one device's worker run each load in turn, and records what comes back.
class DeviceSoak {
 public:
  using ErrorHandler = std::function<void(const std::string& line)>;

  /// Starts the first turn. The result needs only its device. It, the request and the worker must
  /// outlive this.
  DeviceSoak(const SoakRequest& request, DeviceWorker& worker, DeviceResult& result,
             ErrorHandler on_error);

  /// If a turn has ended, records it and starts the next. `seconds` counts from the soak's start.
  void poll(double seconds);
  bool has_ended() const { return has_ended_; }
  double fraction_done() const;

 private:
  void start_turn();
  void detect_stall();
  void record(const TurnResult& turn);
  EventTime now() const;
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
