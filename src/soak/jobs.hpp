#pragma once

#include "core/formats/json.hpp"
#include "harness/workers/device_json.hpp"
#include "harness/workers/messages.hpp"
#include "soak/results.hpp"

#include <string>
#include <vector>

// What `soak` asks of a worker.

namespace clproof::soak {

/// What one load did in its turn.
struct TurnResult {
  /// Empty unless the device cannot run the load.
  std::string skip_reason;
  std::uint64_t passes = 0;
  std::uint64_t wrong_passes = 0;
  /// The rate, with the time to verify included. It is 0 if no pass was timed.
  double rate = 0;
  std::uint64_t covered_bytes = 0;
  /// All that this load has found so far, up to a limit. New ones come last.
  std::vector<Finding> findings;
};

/// Runs a load for a time, or until it finds something new. A load's first turn also prepares it.
struct TurnJob {
  static constexpr const char* name = "soak";
  using Result = TurnResult;

  DeviceAddress device;
  std::string flags;
  bool use_cache = true;
  std::uint64_t seed = 0;
  std::uint64_t memory_bytes = 0;
  std::string load;
  double seconds = 0;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, kind, address, other_address, work_item, lane, expected,
                                   actual, wrong_words, words, pass, repeats, repeats_elsewhere,
                                   wrong_passes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TurnResult, skip_reason, passes, wrong_passes, rate,
                                   covered_bytes, findings)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TurnJob, device, flags, use_cache, seed, memory_bytes, load,
                                   seconds)

/// As `choose_devices`, but a CPU must not replace a missing GPU: that throws UnavailableError.
std::vector<Device> choose_without_fallback(const DeviceChoice& choice);

}  // namespace clproof::soak
