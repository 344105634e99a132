#pragma once

#include "harness/bench/benchmark.hpp"
#include "harness/measure/sampling.hpp"

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace clproof {

struct RateChange {
  Change change = Change::unclear;
  /// The new rate over the earlier one.
  double ratio = 1;
};

/// What an earlier run measured on one device.
struct EarlierRates {
  struct Entry {
    double rate = 0;
    double spread = 0;
  };

  /// Nothing unless both runs have a rate for that benchmark.
  std::optional<RateChange> compare(const Measurement& now) const;

  std::string device;
  /// The rates, by the benchmark's name.
  std::map<std::string, Entry> entries;
};

/// The saved output of `clproof bench --json`.
struct BenchBaseline {
  explicit BenchBaseline(const std::filesystem::path& path);
  bool has_any_of(const std::vector<Benchmark>& benchmarks) const;

  double scale = 1;
  std::vector<EarlierRates> devices;
};

}  // namespace clproof
