#pragma once

#include "benchmarks/benchmark.hpp"
#include "measure/verdict.hpp"

#include <string>
#include <vector>

namespace clproof {

struct Picture {
  std::string caption;
  std::string png;
  double kernel_seconds = 0;
  Verdict verdict;
};

/// A verified picture in each precision that the device has.
std::vector<Picture> draw_gallery(const BenchmarkContext& bench);

}  // namespace clproof
