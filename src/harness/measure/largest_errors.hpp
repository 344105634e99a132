#pragma once

#include <algorithm>
#include <cmath>
#include <string>

namespace clproof {

/// The worst of some results by each measure, so that a tolerance of any one would pass them all.
struct LargestErrors {
  void add(double own_absolute, double own_relative, double own_ulps) {
    absolute = std::max(absolute, own_absolute);
    relative = std::max(relative, own_relative);
    ulps = std::max(ulps, own_ulps);
  }

  void add_expected(double value) {
    if (std::isfinite(value)) largest_expected = std::max(largest_expected, std::abs(value));
  }

  /// Such as "if that is only rounding, it would pass with ulps = 3 or absolute = 0.001". It leaves
  /// out those that are too large to be rounding, and is empty if all are.
  std::string suggestion() const;

  double absolute = 0;
  double relative = 0;
  double ulps = 0;
  double largest_expected = 0;
};

/// To two significant digits.
double rounded_up(double value);

}  // namespace clproof
