#pragma once

#include "driver/builtins/form.hpp"
#include "driver/builtins/mpfr_number.hpp"

namespace clproof::driver::builtins {

/// How a maths function is called: `x`, `y` and `z` have its own type, and `n` is an int.
enum class Signature { x, xy, xyz, xn, x_to_int, code_to_x, x_with_float, x_with_int, xy_with_int };

/// This bound also asks that a tie goes to the even neighbour.
inline constexpr double correctly_rounded = 0.5;

struct UlpBounds {
  double of(ScalarType type, const Rules& rules) const {
    if (type == ScalarType::half) return rules.embedded ? embedded_half : half;
    if (type == ScalarType::float64) return for_double.value_or(single);
    return rules.embedded ? embedded : single;
  }

  double single = 0;
  double embedded = 0;
  double half = 0;
  double embedded_half = 0;
  /// The bound for doubles, if it differs from `single`.
  std::optional<double> for_double;
};

/// A function as the specification defines it. Where its accuracy is given in ULP, the reference
/// says `Answer::within_ulps(value, 0)`, and the bound for the type is put in afterwards.
struct MathRow {
  struct Traits {
    bool signed_zeros = true;
    bool periodic = false;
    /// Whether C99 or OpenCL lists its results for zeros and infinities, which must then be exact.
    bool listed_edges = true;
  };

  std::string_view name;
  Signature signature;
  Form::Answers (*reference)(const Operands&, const Rules&);
  UlpBounds ulps;
  std::array<Form::Estimate, 2> estimates{};
  Traits traits;
};

// References that are one function of MPFR.
namespace reference {

using Answers = Form::Answers;
using Number = MpfrNumber<64>;

/// An MPFR function of the first `Count` operands.
template <auto Function, std::size_t Count>
Real of_floats(const Operands& operands) {
  return [&]<std::size_t... Place>(std::index_sequence<Place...> /*places*/) {
    return by_mpfr(Function, Number(operands[Place].real()).get()...);
  }
  (std::make_index_sequence<Count>());
}

/// The result must be within the row's bound.
template <auto Function, std::size_t Count = 1>
Answers near(const Operands& operands, const Rules& /*rules*/) {
  return {Answer::within_ulps(of_floats<Function, Count>(operands), 0)};
}

/// The type holds the result.
template <auto Function, std::size_t Count = 1>
Answers exact(const Operands& operands, const Rules& /*rules*/) {
  return {Answer::exactly(of_floats<Function, Count>(operands))};
}

/// The result is correctly rounded, in the device's rounding mode.
template <auto Function, std::size_t Count>
Answers rounded(const Operands& operands, const Rules& rules) {
  return {Answer::rounded(of_floats<Function, Count>(operands), rules.rounding(operands[0].type))};
}

}  // namespace reference

std::span<const MathRow> math_rows();
const MathRow& math_row(std::string_view name);

/// The row at one type, with its bounds, under the name `function`. `variant` ends its cases'
/// names.
Form math_form(const MathRow& row, ScalarType type, std::string_view function,
               std::string_view variant = "");

/// Adds the forms with less accuracy: `half_`, `native_` and relaxed maths.
void add_reduced_accuracy(Cases& cases);

}  // namespace clproof::driver::builtins
