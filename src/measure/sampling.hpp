#pragma once

#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

namespace clproof {

/// Repeated timings of one thing.
struct Samples {
  /// Seconds.
  double median = 0;
  /// The interquartile range, over the median.
  double spread = 0;
  std::size_t count = 0;
};

Samples summarise_samples(std::vector<double> seconds);

/// Calls `run`, which gives seconds, until the spread settles: at least five times, and after
/// that for at most `time_limit` seconds. It does not warm up.
Samples sample_until_settled(const std::function<double()>& run, double time_limit);

enum class Change { faster, slower, unclear };
std::string_view name_of(Change change);

/// Whether two rates differ by more than their spreads, and run-to-run drift, can explain.
Change change_of(double old_rate, double old_spread, double new_rate, double new_spread);

}  // namespace clproof
