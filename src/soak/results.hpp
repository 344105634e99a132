#pragma once

#include <clproof/device.hpp>
#include "harness/measure/model_rates.hpp"
#include "harness/result.hpp"
#include "soak/finding.hpp"
#include "soak/rates.hpp"

#include <cstdint>
#include <ctime>
#include <optional>
#include <string>
#include <vector>

namespace clproof::soak {

struct EventTime {
  /// In UTC, to compare with the system's log, such as "2026-03-04T05:06:07Z".
  std::string timestamp() const;

  /// Seconds since the soak began.
  double seconds = 0;
  std::time_t time = 0;
};

struct TimedFinding {
  /// One line that starts with the time.
  std::string text() const;

  EventTime when;
  Finding finding;
};

struct TimedFault {
  EventTime when;
  Fault fault;
};

/// A turn that took far longer than it should have.
struct Stall {
  double from_seconds = 0;
  double seconds = 0;
};

struct LoadResult {
  ResultStatus status() const;
  /// The sustained rate, once a turn has been timed.
  std::optional<double> rate() const;
  /// One line for each reason that the load failed.
  std::vector<std::string> failures() const;
  /// One line for each problem that does not fail it.
  std::vector<std::string> warnings() const;

  std::string name;
  std::string unit;
  /// Empty unless the device cannot run the load.
  std::string skip_reason;
  std::uint64_t passes = 0;
  std::uint64_t wrong_passes = 0;
  RateHistory history;
  std::vector<TimedFinding> errors;
  /// The fault that ended the device's soak, if it came in this load's turn.
  std::optional<TimedFault> ending;
  std::optional<Stall> longest_stall;
  /// The minimum rate, from the baseline.
  std::optional<double> floor;
  /// The rate of other devices of its model, if this one is well under that.
  std::optional<double> peer_rate;
};

struct DeviceResult {
  Tally tally() const;
  bool passed() const { return tally().conclusion() == Conclusion::passed; }
  /// Whether a failure is the device's own, which a limit on the host's memory is not.
  bool is_at_fault() const;
  /// The fault that ended its soak early, if one did.
  std::optional<Fault> fault() const;
  /// The lines of its loads, each after the load's name, and its own.
  std::vector<std::string> failures() const;
  std::vector<std::string> warnings() const;
  std::string label() const;

  DeviceInfo info;
  /// Its rank, in a fleet.
  std::optional<int> rank;
  std::vector<LoadResult> loads;
  /// Why the baseline gave it no floor. Empty if it did, or if there is no baseline.
  std::string baseline_failure;
  double seconds = 0;
  /// Whether it ran for the whole duration.
  bool finished = false;
  /// The memory that the memory load was to cover, and did cover.
  std::uint64_t wanted_bytes = 0;
  std::uint64_t covered_bytes = 0;
};

/// How many devices a host has, and should have.
struct HostCount {
  bool passed() const { return found == expected.value_or(found); }
  std::string text() const;

  std::string host;
  std::size_t found = 0;
  std::optional<std::size_t> expected;
};

struct SoakResults {
  Tally tally() const;
  bool passed() const { return tally().conclusion() == Conclusion::passed; }
  /// The sustained rates of all the devices.
  ModelRates rates() const;

  std::uint64_t seed = 0;
  double duration = 0;
  /// The fraction of the baseline's rates that was required, if there was a baseline.
  std::optional<double> floor;
  std::vector<DeviceResult> devices;
  std::vector<HostCount> hosts;
  /// One for each rank or host that gave no device to soak. Its detail names the rank or host.
  std::vector<Fault> absences;
  bool interrupted = false;
};

}  // namespace clproof::soak
