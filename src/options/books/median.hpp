#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace clproof::options {

/// Of two middle values, returns the one nearer to `tiebreak`. NaNs are ignored, and the median of
/// nothing is NaN.
inline double median(std::vector<double> values, double tiebreak = HUGE_VAL) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (values.empty()) return NAN;
  std::ranges::sort(values);
  const double low = values[(values.size() - 1) / 2];
  const double high = values[values.size() / 2];
  return tiebreak > (low + high) / 2 ? high : low;
}

/// The mean of the values within about `width` of their median, by Tukey's biweight. It averages
/// out the rounding of quotes, and ignores stale ones.
inline double robust_mean(const std::vector<double>& values, double tiebreak, double width) {
  const double middle = median(values, tiebreak);
  double sum = 0;
  double weights = 0;
  for (const double value : values) {
    const double weight = std::pow(std::fmax(1 - std::pow((value - middle) / width, 2), 0), 2);
    sum += weight > 0 ? weight * (value - middle) : 0;
    weights += weight;
  }
  return middle + sum / weights;
}

}  // namespace clproof::options
