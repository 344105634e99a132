#pragma once

#include <clproof/device.hpp>
#include "harness/workers/fault.hpp"
#include "soak/finding.hpp"
#include "soak/rates.hpp"

#include <ctime>
#include <optional>
#include <string>
#include <vector>

// What a soak has learnt.

namespace clproof {

struct SoakTime {
  /// Such as "at 12.3 s (2026-03-04T05:06:07Z)".
  std::string text() const;
  /// In UTC, to set beside the system's log.
  std::string timestamp() const;

  /// Since the soak began.
  double seconds = 0;
  std::time_t time = 0;
};

struct SoakError {
  SoakTime when;
  Finding finding;
};

/// Why a device's soak ended early.
struct Stoppage {
  SoakTime when;
  Fault fault;
};

/// A turn that took far longer than it should have.
struct Stall {
  double from_seconds = 0;
  double seconds = 0;
};

struct LoadRecord {
  bool is_under_floor() const {
    return floor && !rates.samples().empty() && rates.sustained() < *floor;
  }
  /// A line on each thing that fails it.
  std::vector<std::string> failures() const;
  /// And on each that is only worth knowing.
  std::vector<std::string> warnings() const;

  std::string name;
  std::string unit;
  std::string skip_reason;
  std::uint64_t passes = 0;
  std::uint64_t wrong_passes = 0;
  RateHistory rates;
  std::vector<SoakError> errors;
  std::optional<Stoppage> stoppage;
  /// The longest.
  std::optional<Stall> stall;
  /// The least rate that passes.
  std::optional<double> floor;
  /// The rate of other devices of its model, if this one is well under that.
  std::optional<double> peer_rate;
};

std::string error_text(const SoakError& error);

struct SoakRecord {
  /// These start with the name of their load, if they have one.
  std::vector<std::string> failures() const;
  std::vector<std::string> warnings() const;
  const Stoppage* stoppage() const;
  /// Whether any failure is the device's own, which a limit on the host's memory is not.
  bool is_at_fault() const;
  std::string label() const;

  DeviceInfo device;
  /// Only in a fleet.
  std::optional<int> rank;
  std::vector<LoadRecord> loads;
  /// Why a baseline gave it no floor.
  std::string baseline_failure;
  double seconds = 0;
  /// Whether it ran for the whole duration.
  bool finished = false;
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

}  // namespace clproof
