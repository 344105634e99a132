#pragma once

#include "driver/numbers.hpp"

#include <optional>

namespace clproof::driver::builtins {

/// What the specification says that one result must be.
struct Answer {
  enum class Bound { exact, rounded, ulps, absolute, measured, unspecified };

  /// The type holds `value`. An integer type wraps it.
  static Answer exactly(Real value) { return {.exact = value}; }
  static Answer rounded(Real value, Rounding rounding) {
    return {.exact = value, .bound = Bound::rounded, .rounding = rounding};
  }
  static Answer within_ulps(Real value, double ulps) {
    return {.exact = value, .bound = Bound::ulps, .tolerance = ulps};
  }
  static Answer within(Real value, Real tolerance) {
    return {.exact = value, .bound = Bound::absolute, .tolerance = tolerance};
  }
  /// Any result is allowed, and its error is reported.
  static Answer measured(Real value) { return {.exact = value, .bound = Bound::measured}; }
  static Answer unspecified() { return {.bound = Bound::unspecified}; }

  Answer or_else(Real value) const {
    Answer either = *this;
    either.other = value;
    return either;
  }
  Answer with_either_zero() const {
    Answer either = *this;
    either.either_zero = true;
    return either;
  }

  /// The infinitely precise result.
  Real exact = 0;
  Bound bound = Bound::exact;
  Real tolerance = 0;
  Rounding rounding = Rounding::nearest_even;
  /// A second right answer, which is rounded in the same way.
  std::optional<Real> other;
  /// Whether no rule gives a zero's sign.
  bool either_zero = false;
  /// Whether an edge case sets the bound aside, and asks for exactly `exact`.
  bool prescribed = false;
};

}  // namespace clproof::driver::builtins
