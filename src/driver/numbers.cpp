#include "driver/numbers.hpp"

#include <fmt/core.h>

#include <cmath>

namespace clproof::driver {
namespace {

Bits quiet_bit(ScalarType type) { return Bits{1} << (format_of(type).digits - 2); }

}  // namespace

Bits round_to(Real value, ScalarType type, Rounding rounding) {
  const FloatFormat format = format_of(type);
  const Bits sign = std::signbit(value) ? sign_bit(type) : 0;
  if (std::isnan(value)) return sign | infinity_of(type) | quiet_bit(type);
  if (std::isinf(value)) return sign | infinity_of(type);
  if (value == 0) return sign;
  const bool nearest = rounding == Rounding::standard || rounding == Rounding::nearest_even;
  const bool outward = rounding == (sign == 0 ? Rounding::upward : Rounding::downward);
  const int exponent = std::max(std::ilogb(value), format.min_exponent);
  if (exponent >= format.max_exponent)
    return sign | (infinity_of(type) - (nearest || outward ? 0 : 1));

  const Real units = std::scalbn(std::abs(value), format.digits - 1 - exponent);
  const auto closest = static_cast<Bits>(std::llrint(units));
  Bits whole = closest;
  if (outward && closest < units) ++whole;
  if (!nearest && !outward && closest > units) --whole;
  // A carry out of the mantissa steps the exponent, up to infinity.
  return sign |
         ((static_cast<Bits>(exponent - format.min_exponent) << (format.digits - 1)) + whole);
}

Real ulp_at(Real value, ScalarType type) {
  const FloatFormat format = format_of(type);
  int exponent = format.min_exponent;
  if (value != 0 && std::abs(std::frexp(value, &exponent)) == 0.5L) --exponent;
  return two_to(std::max(exponent - 1, format.min_exponent) - (format.digits - 1));
}

Real Value::real() const {
  if (is_nan()) return is_negative() ? -not_a_number : not_a_number;
  return value_of(bits, type);
}

Bits bits_of(Real value, ScalarType type) {
  if (is_float(type)) return round_to(value, type);
  return wrap(std::abs(value) < 0x1p63L ? std::llrint(value) : static_cast<Int>(value), type);
}

Bits quieted(Bits bits, ScalarType type) {
  return Value{bits, type}.is_nan() ? bits | quiet_bit(type) : bits;
}

std::string literal_of(Value value) {
  const Real real = value.real();
  std::string text;
  if (!is_float(value.type)) {
    const bool wide = size_of(value.type) == 8;
    // The lowest long cannot be written as a negated literal.
    text = is_signed_integer(value.type) && wide && value.bits == sign_bit(value.type)
               ? "LONG_MIN"
               : show(value.bits, value.type) + (is_signed_integer(value.type) ? "" : "U") +
                     (wide ? "L" : "");
  } else if (std::isfinite(real)) {
    text = fmt::format("{:a}{}", static_cast<double>(real),
                       value.type == ScalarType::float64 ? "" : "f");
  } else {
    text = std::string(value.is_negative() ? "-" : "") + (value.is_nan() ? "NAN" : "INFINITY");
  }
  return fmt::format("({}){}", name_of(value.type), text);
}

}  // namespace clproof::driver
