#pragma once

#include "driver/builtins/form.hpp"

#include <span>
#include <string_view>

namespace clproof::driver::builtins {

/// How a maths function is called: `x`, `y` and `z` have its own type, and `n` is an int.
enum class Signature { x, xy, xyz, xn, x_to_int, code_to_x, x_with_float, x_with_int, xy_with_int };

/// As a bound, it also asks that a tie goes to the even neighbour.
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
  /// If it is not that for floats.
  std::optional<double> for_double;
};

/// A function as the specification defines it. Where its accuracy is given in ULP, the reference
/// says `Answer::within_ulps(value, 0)`, and the bound for the type is put in afterwards.
struct MathRow {
  std::string_view name;
  Signature signature;
  Form::Answers (*reference)(const Operands&, const Rules&);
  UlpBounds ulps;
  std::array<Form::Estimate, 2> estimates{};
  bool signed_zeros = true;
  bool periodic = false;
  /// Whether C99 or OpenCL lists its results for zeros and infinities, which must then be exact.
  bool listed_edges = true;
};

std::span<const MathRow> math_rows();
const MathRow& math_row(std::string_view name);

/// The row at one type, with its bounds, under the name `function`. `variant` ends its cases'
/// names.
Form math_form(const MathRow& row, ScalarType type, std::string_view function,
               std::string_view variant = "");

/// The forms with less accuracy: `half_`, `native_` and relaxed maths.
void add_reduced_accuracy(Cases& cases);

}  // namespace clproof::driver::builtins
