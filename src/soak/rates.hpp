#pragma once

#include <cstddef>
#include <optional>
#include <vector>

namespace clproof::soak {

struct RateSample {
  /// Seconds since the soak began.
  double seconds = 0;
  double rate = 0;
};

struct Slowdown {
  /// When it began, and when it ended if it did.
  double from_seconds = 0;
  std::optional<double> to_seconds;
  /// The rate during it, divided by the rate before it.
  double ratio = 0;
};

/// A load's rate over time. It stays small, by merging neighbouring samples.
class RateHistory {
 public:
  static constexpr std::size_t max_samples = 120;

  /// A CPU's cores and memory are `shared` with other programs, so its rate often dips. Only a
  /// slowdown that lasts to the end, and for a quarter of the run, then counts.
  explicit RateHistory(bool shared) : shared_(shared) {}

  void add(const RateSample& turn);
  const std::vector<RateSample>& samples() const { return samples_; }

  /// The median rate in part `index` of `parts` equal ones, or over the whole run. It is 0 if there
  /// is no sample.
  double median(std::size_t index = 0, std::size_t parts = 1) const;
  /// The lower of the whole run's median and its last quarter's, when a card is at its hottest.
  double sustained() const;
  /// The worst slowdown, if there was one.
  std::optional<Slowdown> slowdown() const;

 private:
  bool shared_;
  std::vector<RateSample> samples_;
  std::size_t turns_per_sample_ = 1;
  std::size_t turns_in_last_ = 1;
};

}  // namespace clproof::soak
