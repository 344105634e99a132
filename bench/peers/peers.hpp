#pragma once

#include "benchmarks/benchmark.hpp"

#include <vector>

namespace clproof {

std::vector<Benchmark> pricing_peers();
std::vector<Benchmark> mandelbrot_peers();

}  // namespace clproof
