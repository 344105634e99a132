#pragma once

#include <optional>
#include <string>

namespace clproof {

/// The worst of some floating-point results, in units in the last place of the exact one.
struct Accuracy {
  /// Stands for a NaN or an infinity in the wrong place, because JSON has no infinity.
  static constexpr double unbounded = 1e308;

  /// What makes one error worse than another: its part of the bound, if there is one to divide by.
  static double severity(double ulps, double allowed_ulps) {
    return allowed_ulps > 0 ? ulps / allowed_ulps : ulps;
  }
  double severity() const { return severity(ulps, allowed_ulps.value_or(0)); }

  double ulps = 0;
  /// The bound at that input, if the specification sets one.
  std::optional<double> allowed_ulps;
  std::string input;
};

inline void keep_worse(std::optional<Accuracy>& worst, const std::optional<Accuracy>& other) {
  if (other && (!worst || other->severity() > worst->severity())) worst = other;
}

}  // namespace clproof
