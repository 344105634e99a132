#include "harness/measure/sampling.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace clproof {
namespace {

// Long enough for a GPU to leave its idle clock.
constexpr double warm_up_seconds = 0.1;
constexpr double sampling_seconds = 0.7;
constexpr std::size_t min_samples = 5;
constexpr std::size_t max_samples = 5000;
constexpr double settled_change = 0.005;
// Clocks and neighbours shift a whole run by this much, which its own spread does not show.
constexpr double drift = 0.03;

double quantile(const std::vector<double>& sorted, double fraction) {
  const double place = fraction * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   place - static_cast<double>(below));
}

}  // namespace

Samples summarise_samples(std::vector<double> seconds) {
  std::sort(seconds.begin(), seconds.end());
  const double median = quantile(seconds, 0.5);
  const double range = quantile(seconds, 0.75) - quantile(seconds, 0.25);
  return {median, median > 0 ? range / median : 0, seconds.size()};
}

Samples sample_until_settled(const std::function<double()>& run, double time_limit) {
  const Stopwatch stopwatch;
  std::vector<double> seconds;
  Samples before;
  // Settled means that doubling the samples moved neither the median nor the spread.
  for (std::size_t goal = min_samples;; goal *= 2) {
    while (seconds.size() < goal) {
      if (seconds.size() >= min_samples && stopwatch.seconds() > time_limit) {
        return summarise_samples(seconds);
      }
      seconds.push_back(run());
    }
    const Samples now = summarise_samples(seconds);
    const bool settled = before.count > 0 &&
                         std::abs(now.median - before.median) <= settled_change * now.median &&
                         std::abs(now.spread - before.spread) <= settled_change;
    if (settled || goal >= max_samples) return now;
    before = now;
  }
}

Samples warm_up_and_sample(const std::function<double()>& run, double scale) {
  run();  // Some drivers compile at the first launch.
  for (const Stopwatch warming; warming.seconds() < warm_up_seconds * scale;) run();
  return sample_until_settled(run, sampling_seconds * scale);
}

Samples time_runs(const std::function<double()>& run) { return warm_up_and_sample(run, 1); }

std::string_view name_of(Change change) {
  constexpr std::array names{"faster", "slower", "unclear"};
  return names.at(static_cast<std::size_t>(change));
}

Change change_of(double old_rate, double old_spread, double new_rate, double new_spread) {
  const double noise = 1 + drift + old_spread + new_spread;
  if (new_rate > old_rate * noise) return Change::faster;
  return new_rate * noise < old_rate ? Change::slower : Change::unclear;
}

}  // namespace clproof
