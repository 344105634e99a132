#pragma once

#include <clproof/timing.hpp>

#include <cstddef>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

namespace clproof {

Samples summarise_samples(std::vector<double> seconds);

/// Calls `run`, which gives seconds, until the spread settles: at least five times, and after
/// that for at most `time_limit` seconds. It does not warm up.
Samples sample_until_settled(const std::function<double()>& run, double time_limit);

/// The same as `time_runs`, with both of its times multiplied by `scale`.
Samples warm_up_and_sample(const std::function<double()>& run, double scale);

enum class Change { faster, slower, unclear };
std::string_view name_of(Change change);

/// Whether two rates differ by more than their spreads, and run-to-run drift, can explain.
Change change_of(double old_rate, double old_spread, double new_rate, double new_spread);

}  // namespace clproof
