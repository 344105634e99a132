#include "driver/builtins/tables/math_references.hpp"

#include <climits>
#include <cmath>

namespace clproof::driver::builtins::reference {
namespace {

Answers bounded(Real value) { return {Answer::within_ulps(value, 0)}; }

// C99 lets the greater or lesser of two zeros be either.
Answers chosen(Real value) { return {Answer::exactly(value).with_either_zero()}; }

long int_operand(const Operands& operands) { return static_cast<long>(operands[1].ordinal()); }

}  // namespace

Answers copysign(const Operands& operands, const Rules& /*rules*/) {
  return {Answer::exactly(std::copysign(operands[0].real(), operands[1].is_negative() ? -1 : 1))};
}

Answers fmax(const Operands& operands, const Rules& /*rules*/) {
  return chosen(of_floats<mpfr_max, 2>(operands));
}
Answers fmin(const Operands& operands, const Rules& /*rules*/) {
  return chosen(of_floats<mpfr_min, 2>(operands));
}

Answers fract(const Operands& operands, const Rules& rules) {
  const ScalarType type = operands[0].type;
  const Real x = operands[0].real();
  const Real whole = std::floor(x);
  if (x == 0 || !std::isfinite(x))
    return {Answer::exactly(std::isnan(x) ? x : std::copysign(0.0L, x)), Answer::exactly(x)};
  const Real part = by_mpfr(mpfr_sub, Number(x).get(), Number(whole).get());
  const Real below_one = 1 - two_to(-format_of(type).digits);
  return {Answer::rounded(std::min(part, below_one), rules.rounding(type)), Answer::exactly(whole)};
}

Answers frexp(const Operands& operands, const Rules& /*rules*/) {
  const Real x = operands[0].real();
  int exponent = 0;
  const Real mantissa = std::isfinite(x) ? std::frexp(x, &exponent) : x;
  return {Answer::exactly(mantissa), Answer::exactly(exponent)};
}

// The alternatives are the two values that FP_ILOGB0 and FP_ILOGBNAN may each have.
Answers ilogb(const Operands& operands, const Rules& /*rules*/) {
  const Real x = operands[0].real();
  if (x == 0) return {Answer::exactly(INT_MIN).or_else(-INT_MAX)};
  if (std::isnan(x)) return {Answer::exactly(INT_MAX).or_else(INT_MIN)};
  return {Answer::exactly(std::isinf(x) ? INT_MAX : std::ilogb(x))};
}

Answers ldexp(const Operands& operands, const Rules& rules) {
  const Real result =
      by_mpfr(mpfr_mul_2si, Number(operands[0].real()).get(), int_operand(operands));
  const Answer nearest = Answer::rounded(result, Rounding::nearest_even);
  // Built-ins round to nearest, but a device that has no such rounding cannot be asked to.
  const ScalarType type = operands[0].type;
  if (!rules.mode(type).toward_zero) return {nearest};
  return {nearest.or_else(Value{round_to(result, type, Rounding::toward_zero), type}.real())};
}

// Its accuracy is undefined, but C99 gives its zeros and poles, and OpenCL the sign at the poles.
Answers lgamma(const Operands& operands, const Rules& /*rules*/) {
  const Real x = operands[0].real();
  int sign = 0;
  const Real result = by_mpfr(mpfr_lgamma, &sign, Number(x).get());
  const Answer value =
      result == 0 || !std::isfinite(result) ? Answer::exactly(result) : Answer::measured(result);
  if (!std::isfinite(x)) return {value, Answer::unspecified()};
  return {value, Answer::exactly(std::isinf(result) ? 0 : sign)};
}

Answers logb(const Operands& operands, const Rules& /*rules*/) {
  return chosen(std::logb(operands[0].real()));
}

Answers mad(const Operands& operands, const Rules& rules) {
  const ScalarType type = operands[0].type;
  const Real fused = of_floats<mpfr_fma, 3>(operands);
  if (type != ScalarType::float32 || rules.embedded) return {Answer::measured(fused)};
  const Value product{round_to(of_floats<mpfr_mul, 2>(operands), type), type};
  if (rules.single.flush_subnormals && product.magnitude() <= round_to(0x1p-126, type) &&
      !product.is_zero())
    return {Answer::unspecified()};
  return {Answer::rounded(fused, Rounding::nearest_even)
              .or_else(of_floats<mpfr_add, 2>({product, operands[2]}))
              .with_either_zero()};
}

Answers maxmag(const Operands& operands, const Rules& rules) {
  const auto& [x, y, z] = operands;
  if (x.is_nan() || y.is_nan() || x.magnitude() == y.magnitude()) return fmax(operands, rules);
  return chosen((x.magnitude() > y.magnitude() ? x : y).real());
}

Answers minmag(const Operands& operands, const Rules& rules) {
  const auto& [x, y, z] = operands;
  if (x.is_nan() || y.is_nan() || x.magnitude() == y.magnitude()) return fmin(operands, rules);
  return chosen((x.magnitude() < y.magnitude() ? x : y).real());
}

Answers modf(const Operands& operands, const Rules& /*rules*/) {
  const Real x = operands[0].real();
  const Real whole = std::trunc(x);
  return {Answer::exactly(std::copysign(std::isinf(x) ? 0 : x - whole, x)), Answer::exactly(whole)};
}

Answers nan(const Operands& /*operands*/, const Rules& /*rules*/) {
  return {Answer::exactly(not_a_number)};
}

Answers nextafter(const Operands& operands, const Rules& rules) {
  const auto& [x, y, z] = operands;
  if (x.is_nan() || y.is_nan()) return {Answer::exactly(not_a_number)};
  if (x.ordinal() == y.ordinal()) return chosen(y.real());
  const int step = y.ordinal() > x.ordinal() ? 1 : -1;
  const Answer next =
      Answer::exactly(Value{from_ordinal(x.ordinal() + step, x.type), x.type}.real())
          .with_either_zero();
  if (!x.is_zero() || !rules.mode(x.type).flush_subnormals) return {next};
  return {next.or_else(step * two_to(format_of(x.type).min_exponent))};
}

Answers pown(const Operands& operands, const Rules& /*rules*/) {
  return bounded(by_mpfr(mpfr_pow_si, Number(operands[0].real()).get(), int_operand(operands)));
}

Answers powr(const Operands& operands, const Rules& /*rules*/) {
  const Real x = operands[0].real();
  const Real y = operands[1].real();
  if (std::isnan(x) || std::isnan(y) || x < 0 || (y == 0 && (x == 0 || std::isinf(x))) ||
      (x == 1 && std::isinf(y)))
    return bounded(not_a_number);
  return bounded(by_mpfr(mpfr_pow, Number(std::abs(x)).get(), Number(y).get()));
}

Answers recip(const Operands& operands, const Rules& /*rules*/) {
  return bounded(by_mpfr(mpfr_ui_div, 1UL, Number(operands[0].real()).get()));
}

// The kernel keeps the quotient's sign and its low seven bits.
Answers remquo(const Operands& operands, const Rules& /*rules*/) {
  long quotient = 0;
  const Real rest = by_mpfr(mpfr_remquo, &quotient, Number(operands[0].real()).get(),
                            Number(operands[1].real()).get());
  return {Answer::exactly(rest), Answer::exactly(std::isnan(rest) ? 0 : quotient % 128)};
}

Answers rootn(const Operands& operands, const Rules& /*rules*/) {
  const Real x = operands[0].real();
  const long n = int_operand(operands);
  Real root = 0;
  if (std::abs(n) <= 100 || !std::isfinite(x) || x == 0 || (x < 0 && n % 2 == 0)) {
    root = by_mpfr(mpfr_rootn_si, Number(x).get(), n);
  } else {
    // MPFR's own way to a high root is slow, and such a root is exact only by accident.
    MpfrNumber<128> power(std::abs(x));
    mpfr_log2(power.get(), power.get(), MPFR_RNDN);
    mpfr_div_si(power.get(), power.get(), n, MPFR_RNDN);
    root = std::copysign(by_mpfr(mpfr_exp2, power.get()), x);
  }
  Answers answers = bounded(root);
  answers[0].either_zero = std::isinf(x);
  return answers;
}

// MPFR gives +infinity for both zeros, where IEEE 754 keeps the sign.
Answers rsqrt(const Operands& operands, const Rules& /*rules*/) {
  return bounded(operands[0].is_zero() ? 1 / operands[0].real()
                                       : of_floats<mpfr_rec_sqrt, 1>(operands));
}

Answers sincos(const Operands& operands, const Rules& rules) {
  return {near<mpfr_sin>(operands, rules)[0], near<mpfr_cos>(operands, rules)[0]};
}

}  // namespace clproof::driver::builtins::reference
