#pragma once

#include "harness/bench/benchmark.hpp"
#include "harness/measure/tuning.hpp"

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
  Requirements requirements;
  std::vector<Axis> axes;
  Settings defaults;
  /// What a candidate is timed on, with the tuning that the context's folder holds.
  std::function<std::vector<Trial>(BenchmarkContext&)> trials;
};

template <class Tuning>
Tunable tunable_of(std::string name, const std::vector<Knob<Tuning>>& knobs,
                   const Tuning& defaults) {
  Tunable tunable{std::move(name)};
  for (const Knob<Tuning>& knob : knobs) {
    tunable.axes.push_back({knob.name, knob.choices});
    tunable.defaults[knob.name] = defaults.*knob.member;
  }
  return tunable;
}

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

/// Times and verifies a workload with the tuning that the context's folder holds, in this process.
Candidate assess(const Tunable& tunable, BenchmarkContext& bench);

/// The speed with the tuning in `folder` over that with the context's, in interleaved runs.
double speed_up_with(const std::filesystem::path& folder, const Tunable& tunable,
                     BenchmarkContext& bench);

/// How the search learns about candidates.
struct CandidateTimer {
  std::function<Candidate(const Settings&)> assess;
  /// Over the defaults.
  std::function<double(const Settings&)> speed_up;
};

/// Walks each axis in turn from the defaults, for as long as that helps. It stores nothing.
/// If the defaults are rejected, they are all that is tried.
TuningOutcome tune(const Tunable& tunable, const CandidateTimer& timer,
                   const std::function<void(const Candidate&)>& on_candidate);

}  // namespace clproof
