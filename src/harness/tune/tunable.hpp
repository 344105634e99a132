#pragma once

#include <clproof/device.hpp>
#include <clproof/kernel.hpp>
#include "core/runtime/features.hpp"
#include "harness/bench/benchmark.hpp"
#include "harness/measure/tuning.hpp"
#include "harness/tune/candidate.hpp"
#include "harness/tune/space.hpp"

#include <functional>
#include <string>
#include <vector>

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

/// Prepares what a candidate is timed on. The tuner stores each candidate in the context's
/// `build.tuning_directory`, so this must read its tuning from there, under the workload's name.
using MakeTrials = std::function<std::vector<Trial>(BenchmarkContext&)>;

/// A built-in workload's space of tunings, as its product lists it.
struct TunableWorkload {
  std::string name;
  Requirements requirements;
  /// Their values are whole numbers, in rising order.
  std::vector<Parameter> parameters;
  Macros defaults;
  MakeTrials trials;
};

template <class Tuning>
TunableWorkload tunable_workload(const std::string& name, const Requirements& requirements,
                                 const std::vector<Knob<Tuning>>& knobs, const Tuning& defaults,
                                 const MakeTrials& trials) {
  TunableWorkload workload{.name = name, .requirements = requirements, .trials = trials};
  for (const Knob<Tuning>& knob : knobs) {
    Parameter& parameter = workload.parameters.emplace_back(Parameter{knob.name});
    for (const std::size_t choice : knob.choices)
      parameter.values.push_back(std::to_string(choice));
    workload.defaults[knob.name] = std::to_string(defaults.*knob.member);
  }
  return workload;
}

/// The workloads that match any pattern, or all with none. A pattern that matches nothing throws
/// InputError.
std::vector<Tunable> select_tunables(const std::vector<TunableWorkload>& all,
                                     const std::vector<std::string>& patterns);

/// A workload's candidate in the form that is stored.
Settings settings_of(const Macros& macros);

/// Builds a workload's candidates, in the worker. The context must outlive the result.
BuildCandidate candidates_of(const TunableWorkload& workload, BenchmarkContext& bench,
                             const CandidateOptions& options);

}  // namespace clproof
