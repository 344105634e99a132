#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>

namespace clproof {

/// How a job's results compared with their references.
struct Verdict {
  std::uint64_t checked = 0;
  std::uint64_t wrong = 0;
  /// Left unjudged, because the reference itself is unstable there.
  std::uint64_t set_aside = 0;
  /// The worst error divided by what is allowed, and a description of it.
  double worst_ratio = 0;
  std::string worst;
  /// The row or pixel of the worst, and the one that `add` is being told about.
  std::uint64_t worst_item = 0;
  std::uint64_t item = 0;

  /// For a result that is simply right or wrong.
  static Verdict of(bool right, const std::string& otherwise) {
    Verdict verdict;
    verdict.add(right ? 0 : std::numeric_limits<double>::infinity(), [&] { return otherwise; });
    return verdict;
  }

  bool passed() const { return wrong == 0; }

  /// Records one result. `describe` is called only for a new worst.
  template <class Describe>
  void add(double ratio, const Describe& describe) {
    if (std::isnan(ratio)) ratio = std::numeric_limits<double>::infinity();
    ++checked;
    if (ratio > 1) ++wrong;
    if (ratio <= worst_ratio) return;
    worst_ratio = ratio;
    worst = describe();
    worst_item = item;
  }

  Verdict& operator+=(const Verdict& other) {
    checked += other.checked;
    wrong += other.wrong;
    set_aside += other.set_aside;
    if (other.worst_ratio > worst_ratio) {
      worst_ratio = other.worst_ratio;
      worst = other.worst;
      worst_item = other.worst_item;
    }
    return *this;
  }
};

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
