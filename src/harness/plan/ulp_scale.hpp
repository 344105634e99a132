#pragma once

#include "harness/plan/array.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

// The one definition of a distance in ULPs: the number of steps from each value of a type to the
// next. A reference that lies between two values is a fraction of a step from each.

namespace clproof {

__extension__ using Ordinal = __int128;

/// Numbers a type's values in order, with 0 for both zeros. An integer's ordinal is its value.
inline Ordinal ordinal(std::uint64_t bits, ScalarType type) {
  const std::uint64_t sign = sign_bit(type);
  if ((bits & sign) == 0) return bits;
  if (is_float(type)) return -Ordinal{bits & (sign - 1)};
  return is_signed_integer(type) ? Ordinal{bits} - 2 * Ordinal{sign} : Ordinal{bits};
}

/// The reverse of `ordinal`. A float stops at infinity, and an integer wraps.
std::uint64_t from_ordinal(Ordinal number, ScalarType type);

/// The distance between two floats, which is infinite if either is a NaN.
double ulps_between(std::uint64_t a, std::uint64_t b, ScalarType type);

/// How far from `reference` a tolerance allows. It is rounded to a double, as the tolerance was
/// when it was typed, so that 13 is within a relative 0.3 of 10.
inline double radius_of(double absolute, double relative, long double reference) {
  return std::max(absolute, relative * static_cast<double>(std::abs(reference)));
}

/// Measures a type's finite values against a reference that may be more precise.
class UlpScale {
 public:
  explicit UlpScale(ScalarType type);

  long double distance(long double reference, std::uint64_t bits) const;

  /// The bits of the furthest value above `reference` (for a `direction` of 1) or below it (-1)
  /// that is within `radius` of it, or within `ulps`, or else is the nearest value.
  std::uint64_t limit(long double reference, long double radius, double ulps, int direction) const;

 private:
  /// An ordinal with a fraction. It stops at the ends of the finite range.
  long double position(long double value) const;

  ScalarType type_;
  long double lowest_;
  long double highest_;
};

}  // namespace clproof
