#pragma once

#include "driver/builtins/mpfr_number.hpp"

#include <numbers>

// Functions of a float, to about the precision of a double, where the C library has none or a slow
// one.

namespace clproof::driver::builtins::estimate {

inline constexpr double pi = std::numbers::pi;

/// A part of a whole turn, in units of 2^-128.
__extension__ using Turn = unsigned __int128;

// For each exponent field of a float, the angle that its last digit is worth.
inline std::array<Turn, 256> turns_per_digit() {
  std::array<Turn, 256> turns{};
  for (std::size_t field = 0; field < turns.size(); ++field) {
    MpfrNumber<320> part;
    mpfr_const_pi(part.get(), MPFR_RNDN);
    mpfr_d_div(part.get(), std::ldexp(0.5, static_cast<int>(field) - 150), part.get(), MPFR_RNDN);
    for (int word = 0; word < 4; ++word) {
      mpfr_frac(part.get(), part.get(), MPFR_RNDN);
      mpfr_mul_2si(part.get(), part.get(), 32, MPFR_RNDN);
      turns[field] = turns[field] << 32U | mpfr_get_ui(part.get(), MPFR_RNDZ);
    }
  }
  return turns;
}

// sin(pi x) for x from -1/2 to 1/2, by Taylor's series.
inline double reduced_sinpi(double x) {
  static constexpr auto terms = [] {
    std::array<double, 10> all{pi};
    for (std::size_t k = 1; k < all.size(); ++k)
      all[k] = -all[k - 1] * pi * pi / static_cast<double>(2 * k * (2 * k + 1));
    return all;
  }();
  const double square = x * x;
  const double fourth = square * square;
  double sum = 0;
  for (std::size_t k = terms.size(); k > 0; k -= 2)
    sum = sum * fourth + (terms[k - 2] + terms[k - 1] * square);
  return x * sum;
}

// The C library reduces any double, which for a large one takes ten times as long as this.
inline double shifted_sine(double x, unsigned quarter_turns) {
  if (!std::isfinite(x)) return std::numeric_limits<double>::quiet_NaN();
  if (quarter_turns == 0 && std::abs(x) < 0x1p-27) return x;
  if (std::abs(x) < 1)
    return reduced_sinpi(quarter_turns == 0 ? x * (1 / pi) : 0.5 - std::abs(x) * (1 / pi));
  static const std::array<Turn, 256> turns = turns_per_digit();
  const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(std::abs(x)));
  const Turn size = turns[bits >> 23U] * ((bits & 0x7fffffU) | 0x800000U);
  const Turn angle = (x < 0 ? -size : size) + (Turn{quarter_turns} << 126U);
  // What is left after the nearest half turn, in units of 2^-129.
  const Turn rest = angle << 1U;
  const double half_turns = 0x1p-64 * static_cast<double>(static_cast<std::int64_t>(rest >> 64U)) +
                            0x1p-96 * static_cast<std::uint32_t>(rest >> 32U);
  // This has no branch, because the sign cannot be predicted.
  return reduced_sinpi(half_turns) * (1 - 2 * static_cast<int>((angle ^ rest) >> 127U));
}

inline double sin(double x) { return shifted_sine(x, 0); }
inline double cos(double x) { return shifted_sine(x, 1); }

// The reductions are exact, so these stay accurate near their zeros.
inline double sinpi(double x) {
  const double turn = x - 2 * std::nearbyint(x / 2);
  return reduced_sinpi(std::abs(turn) > 0.5 ? std::copysign(1.0, turn) - turn : turn);
}
inline double cospi(double x) {
  return reduced_sinpi(0.5 - std::abs(x - 2 * std::nearbyint(x / 2)));
}

// The plain function sets a global, which threads would race for.
inline double lgamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);
}

inline double tan(double x) { return sin(x) / cos(x); }
inline double tanpi(double x) { return sinpi(x) / cospi(x); }
inline double acospi(double x) { return std::acos(x) / pi; }
inline double asinpi(double x) { return std::asin(x) / pi; }
inline double atanpi(double x) { return std::atan(x) / pi; }
inline double recip(double x) { return 1 / x; }
inline double rsqrt(double x) { return 1 / std::sqrt(x); }

}  // namespace clproof::driver::builtins::estimate
