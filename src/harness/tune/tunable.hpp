#pragma once

#include <clproof/kernel.hpp>
#include <clproof/version.hpp>
#include "core/base/lists.hpp"
#include "harness/bench/benchmark.hpp"
#include "harness/measure/tuning.hpp"
#include "harness/tune/candidate.hpp"

namespace clproof {

/// Prepares what a candidate is timed on. The tuner stores each candidate in the context's
/// `build.tuning_directory`, so this must read its tuning from there, under the workload's name.
using MakeTrials = std::function<std::vector<Trial>(BenchmarkContext&)>;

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
  /// What a worker builds: a workload's trials, or the definition of a user's own kernel.
  MakeTrials trials;
  std::string definition;
  /// Optional: a candidate's launch. It throws InvalidCandidate if the device cannot make it.
  std::function<Range(const Macros&, const DeviceInfo&)> launch;
  /// Optional: the work of one run, in `unit`, for a rate.
  std::function<double(const Macros&)> amount;
  std::string unit;
};

/// A built-in workload's space of tunings. Each knob's choices must be in rising order.
template <class Tuning>
Tunable tunable_workload(const std::string& name, const Requirements& requirements,
                         const std::vector<Knob<Tuning>>& knobs, const Tuning& defaults,
                         const MakeTrials& trials) {
  std::vector<Parameter> parameters;
  Macros default_values;
  for (const Knob<Tuning>& knob : knobs) {
    parameters.push_back(
        {knob.name, transformed(knob.choices, [](std::size_t n) { return std::to_string(n); })});
    default_values[knob.name] = std::to_string(defaults.*knob.member);
  }
  Tunable workload{name, requirements, Space(parameters)};
  workload.defaults = workload.space.point_of(default_values).value();
  workload.fingerprint = name + ' ' + std::string(version());
  workload.trials = trials;
  return workload;
}

/// The workloads that match any pattern, or all with none. A pattern that matches nothing throws
/// InputError.
std::vector<Tunable> select_tunables(std::vector<Tunable> all,
                                     const std::vector<std::string>& patterns);

/// A workload's candidate in the form that is stored.
Settings settings_of(const Macros& macros);

/// Builds a workload's candidates, in the worker. The context must outlive the result.
BuildCandidate candidates_of(const Tunable& workload, BenchmarkContext& bench,
                             const CandidateOptions& options);

}  // namespace clproof
