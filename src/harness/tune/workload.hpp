#pragma once

#include "harness/bench/benchmark.hpp"
#include "harness/measure/tuning.hpp"
#include "harness/tune/candidate.hpp"
#include "harness/tune/tunable.hpp"

#include <functional>
#include <string>
#include <vector>

namespace clproof {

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
