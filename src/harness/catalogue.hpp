#pragma once

#include "harness/bench/benchmark.hpp"
#include "harness/check/suite.hpp"
#include "harness/tune/tuner.hpp"

#include <vector>

namespace clproof {

class Server;

/// What a product offers to `check`, `bench` and `tune`. Each product has a function that returns
/// one, and report/products.cpp adds them up.
struct Catalogue {
  Catalogue& operator+=(const Catalogue& other);
  /// The workloads that can be tuned, with their defaults for this device.
  std::vector<Tunable> tunables_for(const DeviceInfo& device) const;

  std::vector<SuiteEntry> suites;
  std::vector<Benchmark> benchmarks;
  std::vector<std::vector<Tunable> (*)(const DeviceInfo&)> tunables;
  /// Each adds the handlers of the product's own jobs to a worker process.
  std::vector<void (*)(Server&)> services;
};

}  // namespace clproof
