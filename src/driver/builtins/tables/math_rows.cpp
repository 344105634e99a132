#include "driver/builtins/tables/math_rows.hpp"

#include "core/base/patterns.hpp"
#include "driver/builtins/tables/estimates.hpp"

#include <climits>

namespace clproof::driver::builtins {

// References that need more than one function of MPFR.
namespace reference {
namespace {

Answers bounded(Real value) { return {Answer::within_ulps(value, 0)}; }

// C99 lets the greater or lesser of two zeros be either.
Answers chosen(Real value) { return {Answer::exactly(value).with_either_zero()}; }

long int_operand(const Operands& operands) { return static_cast<long>(operands[1].ordinal()); }

Answers copysign(const Operands& operands, const Rules& /*rules*/) {
  return {Answer::exactly(std::copysign(operands[0].real(), operands[1].is_negative() ? -1 : 1))};
}

template <auto Function>
Answers extreme(const Operands& operands, const Rules& /*rules*/) {
  return chosen(of_floats<Function, 2>(operands));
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
  return {nearest.or_else(rounded_to(result, type, Rounding::toward_zero).real())};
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

template <bool Greater>
Answers extreme_magnitude(const Operands& operands, const Rules& rules) {
  const auto& [x, y, z] = operands;
  if (x.is_nan() || y.is_nan() || x.magnitude() == y.magnitude())
    return Greater ? extreme<mpfr_max>(operands, rules) : extreme<mpfr_min>(operands, rules);
  return chosen(((x.magnitude() > y.magnitude()) == Greater ? x : y).real());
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

}  // namespace
}  // namespace reference

// The bounds are from "Relative Error as ULPs" in the OpenCL C specification.
std::span<const MathRow> math_rows() {
  using enum Signature;
  using reference::exact;
  using reference::near;
  using reference::rounded;
  constexpr MathRow::Traits no_zeros{.signed_zeros = false};
  // clang-format off
  static const auto rows = std::to_array<MathRow>({
      {"acos", x, near<mpfr_acos>, {4, 4, 2, 3}, {std::acos}},
      {"acosh", x, near<mpfr_acosh>, {4, 4, 2, 3}, {std::acosh}},
      {"acospi", x, near<mpfr_acospi>, {5, 5, 2, 3}, {estimate::acospi}, {.listed_edges = false}},
      {"asin", x, near<mpfr_asin>, {4, 4, 2, 3}, {std::asin}},
      {"asinh", x, near<mpfr_asinh>, {4, 4, 2, 3}, {std::asinh}},
      {"asinpi", x, near<mpfr_asinpi>, {5, 5, 2, 3}, {estimate::asinpi}},
      {"atan", x, near<mpfr_atan>, {5, 5, 2, 3}, {std::atan}},
      {"atan2", xy, near<mpfr_atan2, 2>, {6, 6, 2, 3}},
      {"atan2pi", xy, near<mpfr_atan2pi, 2>, {6, 6, 2, 3}},
      {"atanh", x, near<mpfr_atanh>, {5, 5, 2, 3}, {std::atanh}},
      {"atanpi", x, near<mpfr_atanpi>, {5, 5, 2, 3}, {estimate::atanpi}},
      {"cbrt", x, near<mpfr_cbrt>, {2, 4, 2, 2}, {std::cbrt}},
      {"ceil", x, exact<mpfr_rint_ceil>, {}, {std::ceil}},
      {"copysign", xy, reference::copysign},
      {"cos", x, near<mpfr_cos>, {4, 4, 2, 2}, {estimate::cos}, {.signed_zeros = false, .periodic = true}},
      {"cosh", x, near<mpfr_cosh>, {4, 4, 2, 3}, {std::cosh}, no_zeros},
      {"cospi", x, near<mpfr_cospi>, {4, 4, 2, 2}, {estimate::cospi}},
      {"erf", x, near<mpfr_erf>, {16, 16, 4, 4}, {std::erf}},
      {"erfc", x, near<mpfr_erfc>, {16, 16, 4, 4}, {std::erfc}},
      {"exp", x, near<mpfr_exp>, {3, 4, 2, 3}, {std::exp}},
      {"exp2", x, near<mpfr_exp2>, {3, 4, 2, 3}, {std::exp2}},
      {"exp10", x, near<mpfr_exp10>, {3, 4, 2, 3}, {exp10}, {.listed_edges = false}},
      {"expm1", x, near<mpfr_expm1>, {3, 4, 2, 3}, {std::expm1}},
      {"fabs", x, exact<mpfr_abs>, {}, {std::fabs}},
      {"fdim", xy, rounded<mpfr_dim, 2>},
      {"floor", x, exact<mpfr_rint_floor>, {}, {std::floor}},
      {"fma", xyz, rounded<mpfr_fma, 3>},
      {"fmax", xy, reference::extreme<mpfr_max>, {}, {}, no_zeros},
      {"fmin", xy, reference::extreme<mpfr_min>, {}, {}, no_zeros},
      {"fmod", xy, exact<mpfr_fmod, 2>},
      {"fract", x_with_float, reference::fract},
      {"frexp", x_with_int, reference::frexp},
      {"hypot", xy, near<mpfr_hypot, 2>, {4, 4, 2, 3}},
      {"ilogb", x_to_int, reference::ilogb, {}, {}, no_zeros},
      {"ldexp", xn, reference::ldexp},
      {"lgamma", x, reference::lgamma, {}, {estimate::lgamma}},
      {"lgamma_r", x_with_int, reference::lgamma},
      {"log", x, near<mpfr_log>, {3, 4, 2, 3}, {std::log}},
      {"log2", x, near<mpfr_log2>, {3, 4, 2, 3}, {std::log2}},
      {"log10", x, near<mpfr_log10>, {3, 4, 2, 3}, {std::log10}},
      {"log1p", x, near<mpfr_log1p>, {2, 4, 2, 3}, {std::log1p}},
      {"logb", x, reference::logb, {}, {std::logb}, no_zeros},
      {"mad", xyz, reference::mad, {}, {}, no_zeros},
      {"maxmag", xy, reference::extreme_magnitude<true>, {}, {}, no_zeros},
      {"minmag", xy, reference::extreme_magnitude<false>, {}, {}, no_zeros},
      {"modf", x_with_float, reference::modf},
      {"nan", code_to_x, reference::nan, {}, {}, no_zeros},
      {"nextafter", xy, reference::nextafter, {}, {}, no_zeros},
      {"pow", xy, near<mpfr_pow, 2>, {16, 16, 4, 5}},
      {"pown", xn, reference::pown, {16, 16, 4, 5}},
      {"powr", xy, reference::powr, {16, 16, 4, 5}},
      {"remainder", xy, exact<mpfr_remainder, 2>},
      {"remquo", xy_with_int, reference::remquo},
      {"rint", x, exact<mpfr_rint_roundeven>, {}, {std::nearbyint}},
      {"rootn", xn, reference::rootn, {16, 16, 4, 5}},
      {"round", x, exact<mpfr_rint_round>, {}, {std::round}},
      {"rsqrt", x, reference::rsqrt, {2, 4, 1, 1}, {estimate::rsqrt}, no_zeros},
      {"sin", x, near<mpfr_sin>, {4, 4, 2, 2}, {estimate::sin}, {.periodic = true}},
      {"sincos", x_with_float, reference::sincos, {4, 4, 2, 2}, {estimate::sin, estimate::cos}, {.periodic = true}},
      {"sinh", x, near<mpfr_sinh>, {4, 4, 2, 3}, {std::sinh}},
      {"sinpi", x, near<mpfr_sinpi>, {4, 4, 2, 2}, {estimate::sinpi}},
      {"sqrt", x, near<mpfr_sqrt>, {3, 4, 1.5, 1.5, correctly_rounded}, {std::sqrt}},
      {"tan", x, near<mpfr_tan>, {5, 5, 2.5, 3}, {estimate::tan}, {.periodic = true}},
      {"tanh", x, near<mpfr_tanh>, {5, 5, 2, 3}, {std::tanh}},
      {"tanpi", x, near<mpfr_tanpi>, {6, 6, 2, 3}, {estimate::tanpi}},
      {"tgamma", x, near<mpfr_gamma>, {16, 16, 4, 4}, {std::tgamma}, no_zeros},
      {"trunc", x, exact<mpfr_rint_trunc>, {}, {std::trunc}},
      // These two are functions only with a prefix.
      {"divide", xy, near<mpfr_div, 2>, {2.5, 3, 1, 1, correctly_rounded}},
      {"recip", x, reference::recip, {2.5, 3, 1, 1, correctly_rounded}, {estimate::recip}},
  });
  // clang-format on
  return rows;
}

const MathRow& math_row(std::string_view name) { return item_named(math_rows(), name); }

}  // namespace clproof::driver::builtins
