#pragma once

#include <clproof/device.hpp>
#include "harness/measure/model_rates.hpp"
#include "harness/result.hpp"
#include "soak/rates.hpp"

#include <cstdint>
#include <ctime>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clproof::soak {

/// What was wrong in a pass of a load. With many wrong words, it describes the first.
struct Finding {
  /// docs/soak/soak.md defines each.
  enum class Kind { wrong_bits, stuck_bits, aliased_addresses, lost_work, blind_comparison };
  /// How often a wrong pass is run again.
  static constexpr std::uint32_t retries = 3;

  bool has_same_location(const Finding& other) const;

  Kind kind = Kind::wrong_bits;
  /// The location in the memory load: bytes from the start of what it covers.
  std::optional<std::uint64_t> address;
  /// The address whose value it held, if the two are aliases.
  std::optional<std::uint64_t> other_address;
  /// The location in the other loads. There is a lane only where work-items hold vectors.
  std::optional<std::uint64_t> work_item;
  std::optional<std::uint64_t> lane;
  /// These are equal if no word is known to be wrong, as when a comparison did not run.
  std::uint64_t expected = 0;
  std::uint64_t actual = 0;
  std::uint64_t wrong_words = 0;
  std::uint64_t words = 0;

  /// The first pass that was wrong here, counting from 1.
  std::uint64_t pass = 0;
  /// Numbers of retries that were wrong at this location, and at another.
  std::uint32_t repeats = 0;
  std::uint32_t repeats_elsewhere = 0;
  /// Number of passes that have been wrong at this location.
  std::uint64_t wrong_passes = 1;
};

std::string_view name_of(Finding::Kind kind);

/// One of the finding's words, in hexadecimal.
std::string word_text(const Finding& finding, std::uint64_t word);
/// The whole finding, on one line.
std::string describe(const Finding& finding);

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
