#include "driver/builtins/tables/math_rows.hpp"

#include "driver/builtins/tables/estimates.hpp"
#include "driver/builtins/tables/math_references.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace clproof::driver::builtins {
namespace {

constexpr MathRow no_zeros(MathRow row) {
  row.signed_zeros = false;
  return row;
}
constexpr MathRow periodic(MathRow row) {
  row.periodic = true;
  return row;
}
constexpr MathRow unlisted_edges(MathRow row) {
  row.listed_edges = false;
  return row;
}

}  // namespace

// The bounds are from "Relative Error as ULPs" in the OpenCL C specification.
std::span<const MathRow> math_rows() {
  using enum Signature;
  using reference::exact;
  using reference::near;
  using reference::rounded;
  // clang-format off
  static const auto rows = std::to_array<MathRow>({
      {"acos", x, near<mpfr_acos>, {4, 4, 2, 3}, {std::acos}},
      {"acosh", x, near<mpfr_acosh>, {4, 4, 2, 3}, {std::acosh}},
      unlisted_edges({"acospi", x, near<mpfr_acospi>, {5, 5, 2, 3}, {estimate::acospi}}),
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
      periodic(no_zeros({"cos", x, near<mpfr_cos>, {4, 4, 2, 2}, {estimate::cos}})),
      no_zeros({"cosh", x, near<mpfr_cosh>, {4, 4, 2, 3}, {std::cosh}}),
      {"cospi", x, near<mpfr_cospi>, {4, 4, 2, 2}, {estimate::cospi}},
      {"erf", x, near<mpfr_erf>, {16, 16, 4, 4}, {std::erf}},
      {"erfc", x, near<mpfr_erfc>, {16, 16, 4, 4}, {std::erfc}},
      {"exp", x, near<mpfr_exp>, {3, 4, 2, 3}, {std::exp}},
      {"exp2", x, near<mpfr_exp2>, {3, 4, 2, 3}, {std::exp2}},
      unlisted_edges({"exp10", x, near<mpfr_exp10>, {3, 4, 2, 3}, {exp10}}),
      {"expm1", x, near<mpfr_expm1>, {3, 4, 2, 3}, {std::expm1}},
      {"fabs", x, exact<mpfr_abs>, {}, {std::fabs}},
      {"fdim", xy, rounded<mpfr_dim, 2>},
      {"floor", x, exact<mpfr_rint_floor>, {}, {std::floor}},
      {"fma", xyz, rounded<mpfr_fma, 3>},
      no_zeros({"fmax", xy, reference::fmax}),
      no_zeros({"fmin", xy, reference::fmin}),
      {"fmod", xy, exact<mpfr_fmod, 2>},
      {"fract", x_with_float, reference::fract},
      {"frexp", x_with_int, reference::frexp},
      {"hypot", xy, near<mpfr_hypot, 2>, {4, 4, 2, 3}},
      no_zeros({"ilogb", x_to_int, reference::ilogb}),
      {"ldexp", xn, reference::ldexp},
      {"lgamma", x, reference::lgamma, {}, {estimate::lgamma}},
      {"lgamma_r", x_with_int, reference::lgamma},
      {"log", x, near<mpfr_log>, {3, 4, 2, 3}, {std::log}},
      {"log2", x, near<mpfr_log2>, {3, 4, 2, 3}, {std::log2}},
      {"log10", x, near<mpfr_log10>, {3, 4, 2, 3}, {std::log10}},
      {"log1p", x, near<mpfr_log1p>, {2, 4, 2, 3}, {std::log1p}},
      no_zeros({"logb", x, reference::logb, {}, {std::logb}}),
      no_zeros({"mad", xyz, reference::mad}),
      no_zeros({"maxmag", xy, reference::maxmag}),
      no_zeros({"minmag", xy, reference::minmag}),
      {"modf", x_with_float, reference::modf},
      no_zeros({"nan", code_to_x, reference::nan}),
      no_zeros({"nextafter", xy, reference::nextafter}),
      {"pow", xy, near<mpfr_pow, 2>, {16, 16, 4, 5}},
      {"pown", xn, reference::pown, {16, 16, 4, 5}},
      {"powr", xy, reference::powr, {16, 16, 4, 5}},
      {"remainder", xy, exact<mpfr_remainder, 2>},
      {"remquo", xy_with_int, reference::remquo},
      {"rint", x, exact<mpfr_rint_roundeven>, {}, {std::nearbyint}},
      {"rootn", xn, reference::rootn, {16, 16, 4, 5}},
      {"round", x, exact<mpfr_rint_round>, {}, {std::round}},
      no_zeros({"rsqrt", x, reference::rsqrt, {2, 4, 1, 1}, {estimate::rsqrt}}),
      periodic({"sin", x, near<mpfr_sin>, {4, 4, 2, 2}, {estimate::sin}}),
      periodic({"sincos", x_with_float, reference::sincos, {4, 4, 2, 2}, {estimate::sin, estimate::cos}}),
      {"sinh", x, near<mpfr_sinh>, {4, 4, 2, 3}, {std::sinh}},
      {"sinpi", x, near<mpfr_sinpi>, {4, 4, 2, 2}, {estimate::sinpi}},
      {"sqrt", x, near<mpfr_sqrt>, {3, 4, 1.5, 1.5, correctly_rounded}, {std::sqrt}},
      periodic({"tan", x, near<mpfr_tan>, {5, 5, 2.5, 3}, {estimate::tan}}),
      {"tanh", x, near<mpfr_tanh>, {5, 5, 2, 3}, {std::tanh}},
      {"tanpi", x, near<mpfr_tanpi>, {6, 6, 2, 3}, {estimate::tanpi}},
      no_zeros({"tgamma", x, near<mpfr_gamma>, {16, 16, 4, 4}, {std::tgamma}}),
      {"trunc", x, exact<mpfr_rint_trunc>, {}, {std::trunc}},
      // These two are functions only with a prefix.
      {"divide", xy, near<mpfr_div, 2>, {2.5, 3, 1, 1, correctly_rounded}},
      {"recip", x, reference::recip, {2.5, 3, 1, 1, correctly_rounded}, {estimate::recip}},
  });
  // clang-format on
  return rows;
}

const MathRow& math_row(std::string_view name) {
  const std::span<const MathRow> rows = math_rows();
  const auto row = std::find_if(rows.begin(), rows.end(),
                                [&](const MathRow& each) { return each.name == name; });
  if (row == rows.end()) throw std::logic_error("no such maths function");
  return *row;
}

}  // namespace clproof::driver::builtins
