#pragma once

#include <algorithm>
#include <string>

namespace clproof {

/// The worst of some results by each measure, so that a tolerance of any one would pass them all.
struct LargestErrors {
  void add(double own_absolute, double own_relative, double own_ulps) {
    absolute = std::max(absolute, own_absolute);
    relative = std::max(relative, own_relative);
    ulps = std::max(ulps, own_ulps);
  }

  /// Such as "it would pass with ulps = 3 or relative = 2.4e-07 or absolute = 0.001". It leaves out
  /// those that are infinite, and is empty if all are.
  std::string suggestion() const;

  double absolute = 0;
  double relative = 0;
  double ulps = 0;
};

/// To two significant digits.
double rounded_up(double value);

}  // namespace clproof
