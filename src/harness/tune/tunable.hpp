#pragma once

#include <clproof/device.hpp>
#include <clproof/kernel.hpp>
#include "core/runtime/features.hpp"
#include "harness/tune/space.hpp"

#include <functional>
#include <string>

namespace clproof {

/// What the tuner searches: a built-in workload, or a user's own kernel.
struct Tunable {
  bool is_users() const { return !definition.empty(); }

  std::string name;
  Requirements requirements;
  Space space;
  /// The point that is tried first, and that the winner is compared with.
  Space::Point defaults = 0;
  /// It changes with all that a time depends on, other than the device, the request and the point.
  std::string fingerprint;
  /// Whether the device's caches are emptied before each timed run.
  bool has_cold_cache = false;
  /// For a user's own kernel: what the worker needs to build it.
  std::string definition;
  /// Optional: a candidate's launch. It throws InvalidCandidate if the device cannot make it.
  std::function<Range(const Macros&, const DeviceInfo&)> launch;
  /// Optional: the work of one run, in `unit`, for a rate.
  std::function<double(const Macros&)> amount;
  std::string unit;
};

}  // namespace clproof
