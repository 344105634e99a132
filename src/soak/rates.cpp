#include "soak/rates.hpp"

#include "harness/measure/sampling.hpp"

#include <algorithm>
#include <span>

namespace clproof::soak {
namespace {

// A healthy card loses less than this as it warms.
constexpr double slowed_ratio = 0.87;
// Fewer slow samples in a row may be only another program's doing.
constexpr std::size_t min_slow_samples = 3;

double median_of(std::span<const RateSample> samples) {
  std::vector<double> rates;
  for (const RateSample& sample : samples) rates.push_back(sample.rate);
  return summarise_samples(rates).median;
}

}  // namespace

void RateHistory::add(const RateSample& turn) {
  if (samples_.size() == max_samples && turns_in_last_ == turns_per_sample_) {
    for (std::size_t index = 0; index < max_samples / 2; ++index) {
      samples_[index] = samples_[2 * index];
      samples_[index].rate = (samples_[index].rate + samples_[2 * index + 1].rate) / 2;
    }
    samples_.resize(max_samples / 2);
    turns_in_last_ = turns_per_sample_ *= 2;
  }
  if (turns_in_last_ == turns_per_sample_) {
    samples_.push_back(turn);
    turns_in_last_ = 1;
  } else {
    double& mean = samples_.back().rate;
    mean += (turn.rate - mean) / static_cast<double>(++turns_in_last_);
  }
}

double RateHistory::median(std::size_t index, std::size_t parts) const {
  const std::size_t first = samples_.size() * index / parts;
  const std::size_t end = std::max(samples_.size() * (index + 1) / parts, first + 1);
  if (samples_.empty()) return 0;
  return median_of(std::span(samples_).subspan(first, end - first));
}

double RateHistory::sustained() const { return std::min(median(), median(3, 4)); }

std::optional<Slowdown> RateHistory::slowdown() const {
  const std::span<const RateSample> all(samples_);
  std::optional<Slowdown> worst;
  for (std::size_t first = 1; first < all.size(); ++first) {
    double before = median_of(all.first(first));
    // A gradual slowdown shows only in comparison with the first samples.
    if (!shared_)
      before = std::max(before, median_of(all.first(std::min(first, min_slow_samples))));
    std::size_t end = first;
    while (end < all.size() && all[end].rate < slowed_ratio * before) ++end;
    if (end - first < min_slow_samples) continue;
    const bool is_lasting = end == all.size() && 4 * (end - first) >= all.size();
    if (shared_ && !is_lasting) continue;
    Slowdown found{all[first].seconds, std::nullopt,
                   median_of(all.subspan(first, end - first)) / before};
    if (end < all.size()) found.to_seconds = all[end].seconds;
    if (!worst || found.ratio < worst->ratio) worst = found;
    first = end;
  }
  return worst;
}

}  // namespace clproof::soak
