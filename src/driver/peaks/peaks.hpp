#pragma once

#include "harness/bench/benchmark.hpp"

#include <vector>

// The benchmarks of a device's own limits, against which the workloads are measured.

namespace clproof::driver {

std::vector<Benchmark> memory_benchmarks();
std::vector<Benchmark> arithmetic_benchmarks();
std::vector<Benchmark> link_benchmarks();
std::vector<Benchmark> half_benchmarks();

}  // namespace clproof::driver
