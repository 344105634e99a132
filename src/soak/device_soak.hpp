#pragma once

#include "harness/workers/device_worker.hpp"
#include "soak/jobs.hpp"
#include "soak/loads.hpp"
#include "soak/record.hpp"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace clproof {

struct SoakSettings {
  /// Seconds, after the first round of turns, which prepares the loads.
  double duration = 0;
  std::vector<LoadInfo> loads;
  std::uint64_t seed = 0;
  /// For the memory load. At most one is set; with neither, it is `default_memory_bytes`.
  std::optional<double> memory_fraction;
  std::optional<std::uint64_t> memory_bytes;
  std::string flags;
  bool use_cache = true;
  /// Seconds for which a worker may be silent.
  double timeout = 0;
};

/// Gives one device's loads their turns, and keeps its record. The worker must call `serve_soak`.
class DeviceSoak {
 public:
  /// Gets a line on each new error.
  using Announcer = std::function<void(const SoakRecord&, const std::string&)>;

  /// The worker and the record must outlive it. The record needs only its device.
  DeviceSoak(DeviceWorker& worker, SoakRecord& record, const SoakSettings& settings);

  /// Takes a turn that has ended, and starts the next. It does not wait. Gives whether the soak
  /// goes on.
  bool advance(const Announcer& announce);
  double fraction_done() const;

 private:
  void start_turn();
  void watch_for_stall();
  void take(const TurnResult& turn, const Announcer& announce);
  SoakTime now() const;
  /// Of the load whose turn it is.
  std::size_t load_index() const { return turns_ % record_.loads.size(); }

  DeviceWorker& worker_;
  SoakRecord& record_;
  const SoakSettings& settings_;
  AwakeClock clock_;
  /// The turns that have ended.
  std::size_t turns_ = 0;
  double turn_began_ = 0;
  /// How long each load's last turn took, or was meant to take if that is longer.
  std::vector<double> usual_seconds_;
  /// When the duration is up. It is unknown until the loads are prepared.
  std::optional<double> deadline_;
};

}  // namespace clproof
