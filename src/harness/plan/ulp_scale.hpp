#pragma once

#include "harness/plan/array.hpp"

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
