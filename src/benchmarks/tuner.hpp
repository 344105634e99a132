#pragma once

#include "benchmarks/benchmark.hpp"
#include "measure/tuning.hpp"

#include <functional>
#include <string>
#include <vector>

namespace clproof {

/// A workload's space of tunings.
struct Tunable {
  struct Axis {
    std::string name;
    std::vector<std::size_t> choices;
  };

  std::string name;
  Benchmark::Needs needs = Benchmark::Needs::nothing;
  std::vector<Axis> axes;
  Settings defaults;
  /// What a candidate is timed on, with the tuning that the context's folder holds.
  std::function<std::vector<Trial>(BenchmarkContext&)> trials;
};

std::vector<Tunable> tunables(const DeviceInfo& device);

struct Candidate {
  Settings settings;
  /// The geometric mean over the trials.
  double seconds = 0;
  /// Why it may not be used; empty if it may.
  std::string rejection;
};

struct TuningOutcome {
  std::vector<Candidate> tried;
  Settings best;
  /// Of the best over the defaults, timed again side by side.
  double speed_up = 1;
};

/// Walks each axis in turn from the defaults, for as long as that helps. It stores nothing.
/// If the defaults are rejected, they are all that is tried.
TuningOutcome tune(const Tunable& tunable, BenchmarkContext& bench,
                   const std::function<void(const Candidate&)>& on_candidate);

}  // namespace clproof
