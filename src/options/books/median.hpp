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

}  // namespace clproof::options
