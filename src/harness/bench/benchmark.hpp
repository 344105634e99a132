#pragma once

#include <clproof/context.hpp>
#include <clproof/program.hpp>
#include <clproof/timing.hpp>
#include "core/runtime/features.hpp"
#include "harness/measure/verdict.hpp"
#include "harness/result.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace clproof {

/// Throws OptionError unless every problem can be multiplied by that factor.
void require_valid_scale(double scale);

/// What benchmarks run on.
struct BenchmarkContext {
  /// A number of items, multiplied by the scale.
  std::size_t scaled(std::size_t usual) const;
  const DeviceInfo& device() const { return context.device().info(); }

  Context context;
  BuildOptions build;
  /// Multiplies the size of every problem.
  double scale = 1;
  /// Outputs that a slow reference has confirmed, by a name of the trial's choice. Another
  /// candidate that gives the same needs no reference.
  std::map<std::string, std::vector<std::uint32_t>> confirmed_outputs;
  /// Called between timed runs, to show that the job has not hung.
  std::function<void()> heartbeat = [] {};
};

/// A benchmark with its data in place.
struct Trial {
  /// The work of one run, in the benchmark's unit.
  double amount = 0;
  /// Runs it once, and gives the seconds by the device's clock or, for a whole call, the host's.
  std::function<double()> run;
  /// Checks all that the last run gave. More runs may follow.
  std::function<Verdict()> verify;
};

/// The minimum traffic and arithmetic of one unit of a workload.
struct RooflineCost {
  double read_bytes = 0;
  double written_bytes = 0;
  /// Floating-point instructions, each one lane wide, and the ceiling that counts them.
  double instructions = 0;
  std::string instruction_ceiling;
  /// Whether the bytes also cross the host's link.
  bool from_host = false;
};

struct Benchmark {
  bool is_users() const { return !definition.empty(); }

  std::string name;
  /// Such as "B" or "options".
  std::string unit;
  Requirements requirements;
  std::function<Trial(BenchmarkContext&)> prepare;
  RooflineCost cost;
  /// For a user's own kernel, in place of `prepare`: what the worker needs to build it.
  std::string definition;
};

/// A size that is far beyond the device's caches.
std::size_t uncached_bytes(const BenchmarkContext& bench);

class PlanProgram;
struct TestPlan;
/// A plan as a trial, whose runs the executor times and judges.
Trial trial_of(PlanProgram program, const TestPlan& plan, double amount);

/// Fails if there is any notice of a workaround: its speed would not be the program's own.
inline Verdict without_workarounds(const std::vector<std::string>& notices) {
  return notices.empty() ? Verdict() : Verdict::of(false, notices.front());
}

/// Runs each of several ways to do a job, and keeps the quickest: a ceiling must be the best.
Trial quickest_of(const std::vector<Trial>& trials);

/// The result of one benchmark. Only one that passed has a rate.
struct Measurement {
  bool passed() const { return status == ResultStatus::pass; }
  double bytes_per_second() const { return rate * (cost.read_bytes + cost.written_bytes); }
  double flops_per_second() const { return rate * cost.instructions; }

  std::string name;
  std::string unit;
  RooflineCost cost;
  ResultStatus status = ResultStatus::pass;
  /// What is wrong, why it was skipped, or a remark on how it was verified.
  std::string detail;
  /// Units a second, at the median time.
  double rate = 0;
  Samples samples;
  /// For a workload: the peak that limits it, and the fraction of that peak that it reaches.
  std::string ceiling;
  double share = 0;
  /// False for a peak that was measured only to compare the others with.
  bool was_chosen = true;
  bool is_users = false;
};

/// Warms up, samples and verifies, in this process.
Measurement measure(const Benchmark& benchmark, BenchmarkContext& bench);

/// The names of the benchmarks whose rates bound work of that cost.
std::vector<std::string> ceilings_of(const RooflineCost& cost);

/// Sets each workload's `ceiling` and `share` from the peaks among the measurements.
void find_shares(std::vector<Measurement>& measurements);

}  // namespace clproof
