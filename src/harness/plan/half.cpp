#include "harness/plan/half.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace clproof::half {
namespace {

constexpr unsigned infinity_bits = 0x7c00;
constexpr unsigned sign_bit = 0x8000;

double two_to(int power) { return std::bit_cast<double>(std::uint64_t(power + 1023) << 52U); }

}  // namespace

double widen(std::uint16_t bits) {
  if (is_nan(bits)) return std::numeric_limits<double>::quiet_NaN();
  const int exponent = (bits & infinity_bits) >> 10U;
  const int units = (bits & 0x3ff) + (exponent == 0 ? 0 : 1024);
  const double size = exponent == 31 ? std::numeric_limits<double>::infinity()
                                     : units * two_to(std::max(exponent, 1) - 25);
  return (bits & sign_bit) != 0 ? -size : size;
}

std::uint16_t narrow(double value, Rounding rounding) {
  if (std::isnan(value)) return 0x7e00;
  const unsigned sign = std::signbit(value) ? sign_bit : 0;
  if (std::isinf(value)) return static_cast<std::uint16_t>(sign | infinity_bits);
  // Everything past the largest half rounds as this does, which is over the last midpoint.
  const double size = std::min(std::abs(value), 65528.0);
  const int exponent =
      std::max(static_cast<int>(std::bit_cast<std::uint64_t>(size) >> 52U) - 1023, -14);
  const double units = size * two_to(10 - exponent);
  const auto whole = static_cast<unsigned>(units);
  const double rest = units - whole;

  bool away = rest > 0.5 || (rest == 0.5 && whole % 2 == 1);
  if (rounding == Rounding::toward_zero) away = false;
  if (rounding == Rounding::upward) away = rest > 0 && sign == 0;
  if (rounding == Rounding::downward) away = rest > 0 && sign != 0;
  // A carry out of the mantissa steps the exponent, up to infinity.
  return static_cast<std::uint16_t>(sign | (((exponent + 14) << 10U) + whole + (away ? 1 : 0)));
}

}  // namespace clproof::half
