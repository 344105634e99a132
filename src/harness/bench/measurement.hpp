#pragma once

#include <clproof/timing.hpp>
#include "harness/bench/benchmark.hpp"
#include "harness/result.hpp"

#include <string>
#include <vector>

namespace clproof {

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
