#pragma once

#include <clproof/scheduler.hpp>
#include "harness/bench/benchmark.hpp"
#include "harness/measure/sampling.hpp"

#include <string>
#include <vector>

namespace clproof {

struct Measurement {
  enum class Outcome { measured, wrong, skipped };

  std::string name;
  std::string unit;
  RooflineCost cost;
  Outcome outcome = Outcome::measured;
  /// What is wrong, why it was skipped, or a remark on how it was verified.
  std::string detail;
  /// Units a second, at the median time.
  double rate = 0;
  Samples samples;
  /// For a workload: the ceiling that binds it, and how near that it runs.
  std::string ceiling;
  double share = 0;
};

/// "pass", "fail" or "skip".
std::string_view name_of(Measurement::Outcome outcome);

// The cells of a table of what was measured.
std::vector<std::string> measurement_header();
std::vector<std::string> measurement_row(const Measurement& measurement);

/// Those that match any pattern, or all with none, and the ceilings that they are measured against.
/// A pattern that matches nothing throws InputError.
std::vector<Benchmark> select_benchmarks(const std::vector<Benchmark>& all,
                                         const std::vector<std::string>& patterns);

/// Those of `all` that are `chosen`, or are ceilings of those or of `others`.
std::vector<Benchmark> with_ceilings(const std::vector<Benchmark>& all,
                                     const std::vector<Benchmark>& chosen,
                                     const std::vector<Measurement>& others);

/// Warms up, samples and verifies, in this process.
Measurement measure(const Benchmark& benchmark, BenchmarkContext& bench);

/// Measures each that the device can run, then finds the shares.
std::vector<Measurement> run_benchmarks(
    const std::vector<Benchmark>& benchmarks, const Device& device,
    const std::function<Measurement(const Benchmark&)>& measure_one, const Control& control = {});
std::vector<Measurement> run_benchmarks(const std::vector<Benchmark>& benchmarks,
                                        BenchmarkContext& bench, const Control& control = {});

/// Sets each workload's `ceiling` and `share` from the ceilings among the measurements.
void find_shares(std::vector<Measurement>& measurements);

}  // namespace clproof
