#include "driver/builtins/tables/math_rows.hpp"

#include <fmt/core.h>

#include <numbers>

// The functions and the option that trade accuracy for speed. All are for floats alone.

namespace clproof::driver::builtins {
namespace {

constexpr double reduced_ulps = 8192;
constexpr Real pi_value = std::numbers::pi_v<Real>;

struct PrefixedRow {
  std::string_view name;
  /// The specification's limit on the size of a `half_` function's operand.
  Real half_limit = infinity;
  /// The specification leaves the range of `native_` open, so this is where it is measured.
  Real native_limit = 0x1p60;
};
constexpr auto prefixed_rows = std::to_array<PrefixedRow>({{"cos", 0x1p16, pi_value},
                                                           {"divide"},
                                                           {"exp", infinity, 80},
                                                           {"exp2", infinity, 120},
                                                           {"exp10", infinity, 35},
                                                           {"log"},
                                                           {"log2"},
                                                           {"log10"},
                                                           {"powr", infinity, 16},
                                                           {"recip"},
                                                           {"rsqrt"},
                                                           {"sin", 0x1p16, pi_value},
                                                           {"sqrt"},
                                                           {"tan", 0x1p16, pi_value}});

bool is_within(Real value, Real min, Real max) {
  return min <= std::abs(value) && std::abs(value) <= max;
}

Form half_form(const PrefixedRow& prefixed) {
  MathRow row = math_row(prefixed.name);
  row.ulps = {reduced_ulps, reduced_ulps};
  // C99's list of edge cases has no division.
  row.traits.listed_edges &= row.name != "divide";
  Form form = math_form(row, ScalarType::float32, fmt::format("half_{}", row.name));
  form.flushing = Form::Flushing::always;
  form.reference = [full = form.reference, prefixed](const Operands& operands, const Rules& rules) {
    return std::abs(operands[0].real()) > prefixed.half_limit ? std::nullopt
                                                              : full(operands, rules);
  };
  return form;
}

Form native_form(const PrefixedRow& prefixed) {
  const MathRow& row = math_row(prefixed.name);
  Form form = math_form(row, ScalarType::float32, fmt::format("native_{}", row.name));
  form.signed_zeros = false;
  form.reference = [&row, prefixed, count = form.operands.size()](
                       const Operands& operands,
                       const Rules& rules) -> std::optional<Form::Answers> {
    for (std::size_t place = 0; place < count; ++place) {
      if (!is_within(operands[place].real(), 0x1p-60, prefixed.native_limit)) return std::nullopt;
    }
    const Real exact = row.reference(operands, rules)[0].exact;
    return is_within(exact, 0x1p-125, 0x1p127) ? one(Answer::measured(exact)) : std::nullopt;
  };
  return form;
}

using Relaxed = Answer (*)(Real x, Real exact, const Rules& rules);

template <int Ulps>
Answer in_ulps(Real /*x*/, Real exact, const Rules& /*rules*/) {
  return Answer::within_ulps(exact, Ulps);
}

Answer as_division(Real /*x*/, Real exact, const Rules& rules) {
  return Answer::within_ulps(exact, rules.embedded ? 3 : 2.5);
}
Answer as_sine(Real /*x*/, Real exact, const Rules& /*rules*/) {
  return Answer::within(exact, 0x1p-11);
}

Answer as_exp(Real x, Real exact, const Rules& rules) {
  return Answer::within_ulps(
      exact, (rules.embedded ? 4 : 3) + static_cast<double>(std::floor(std::abs(2 * x))));
}

Answer as_log(Real x, Real exact, const Rules& rules) {
  return 0.5 <= x && x <= 2 ? Answer::within(exact, 0x1p-21)
                            : Answer::within_ulps(exact, rules.embedded ? 4 : 3);
}

// The largest amount that sin(x) * (1 / cos(x)) can be wrong by. That is always over 8192 ULP.
Answer as_tan(Real /*x*/, Real exact, const Rules& /*rules*/) {
  const Real cosine = 1 / std::hypot(1.0L, exact);
  if (cosine < 0x1p-8) return Answer::unspecified();
  return Answer::within(exact, 0x1.01p-11 * (1 + std::abs(exact)) / (cosine - 0x1.01p-11));
}

// A function that may be derived from others by a formula is judged only where that formula also
// stays within 8192 ULP. A formula on top of a bound of 4096 may pass that by a few roundings.
constexpr Relaxed derived = in_ulps<8192>;
constexpr Relaxed derived_from_4096 = in_ulps<8192 + 8>;

struct RelaxedRow {
  std::string_view name;
  Relaxed bound;
  /// The range of the size of x, and then of y.
  Real min_x = 0x1p-100;
  Real max_x = 0x1p100;
  Real min_y = 0x1p-100;
  Real max_y = 0x1p100;
  bool positive = false;
};
// clang-format off
constexpr auto relaxed_rows = std::to_array<RelaxedRow>({
    {"acos", in_ulps<4096>},
    {"acosh", derived, 1.01, 0x1p62},
    {"acospi", derived_from_4096},
    {"asin", in_ulps<4096>},
    {.name = "asinh", .bound = derived, .min_x = 0x1p-6, .max_x = 0x1p62, .positive = true},
    {"asinpi", derived_from_4096},
    {"atan", in_ulps<4096>},
    {"atan2", derived_from_4096, 0x1p-31, 0x1p31, 0x1p-31, 0x1p31},
    {"atan2pi", in_ulps<2 * 8192 + 32>, 0x1p-31, 0x1p31, 0x1p-31, 0x1p31},
    {"atanh", derived, 0x1p-6, 0.99},
    {"atanpi", derived_from_4096},
    {"cbrt", derived},
    {"cos", as_sine, 0, pi_value},
    {"cosh", derived, 0, 87},
    {"cospi", as_sine, 0, 1},
    {"divide", as_division, 0x1p-62, 0x1p62, 0x1p-62, 0x1p62},
    {"exp", as_exp, 0, 87},
    {"exp2", as_exp, 0, 125},
    {"exp10", derived, 0, 37},
    {"expm1", derived, 0x1p-6, 87},
    {"log", as_log},
    {"log2", as_log},
    {"log10", as_log},
    {"log1p", derived, 0x1p-6},
    {"pow", derived, 0x1p-100, 0x1p100, 0x1p-100, 128},
    {"pown", derived, 0x1p-100, 0x1p100, 1, 128},
    {"powr", derived, 0x1p-100, 0x1p100, 0x1p-100, 128},
    {"recip", as_division},
    {"rootn", derived, 0x1p-100, 0x1p100, 1},
    {"sin", as_sine, 0, pi_value},
    {"sincos", as_sine, 0, pi_value},
    {"sinh", derived, 0x1p-6, 87},
    {"sinpi", as_sine, 0, 1},
    {"tan", as_tan, 0, pi_value},
    {"tanh", derived, 0x1p-6, 40},
    {"tanpi", as_tan, 0, 1},
});
// clang-format on

Form relaxed_form(const RelaxedRow& relaxed) {
  const MathRow& row = math_row(relaxed.name);
  Form form = math_form(row, ScalarType::float32, row.name, "/relaxed");
  form.spellings.resize(1);
  if (row.name == "divide") form.spellings[0].code = "r[i] = $x / $y;";
  if (row.name == "recip") form.spellings[0].code = "r[i] = 1.0f / $x;";
  form.family += "/relaxed";
  form.options = "-cl-fast-relaxed-math";
  form.requirements.newer_language = true;  // Before that, the option promises no accuracy.
  form.flushing = Form::Flushing::always;
  form.signed_zeros = false;
  form.quick_period *= 3;
  form.reference = [&row, relaxed, binary = form.operands.size() == 2](
                       const Operands& operands,
                       const Rules& rules) -> std::optional<Form::Answers> {
    const Real x = operands[0].real();
    if (!is_within(x, relaxed.min_x, relaxed.max_x) || (relaxed.positive && x < 0))
      return std::nullopt;
    if (binary && !is_within(operands[1].real(), relaxed.min_y, relaxed.max_y)) return std::nullopt;
    Form::Answers answers = row.reference(operands, rules);
    // The option lets the compiler assume that no result is infinite or a NaN.
    if (!is_within(answers[0].exact, 0, 0x1p127)) return std::nullopt;
    for (Answer& answer : answers) {
      answer = relaxed.bound(x, answer.exact, rules);
      // Edge cases are not promised either.
      if (answer.exact == 0 && answer.bound == Answer::Bound::ulps) answer = Answer::unspecified();
    }
    return answers;
  };
  return form;
}

}  // namespace

void add_reduced_accuracy(Cases& cases) {
  for (const PrefixedRow& row : prefixed_rows) add_form(cases, half_form(row));
  for (const PrefixedRow& row : prefixed_rows) add_form(cases, native_form(row));
  for (const RelaxedRow& row : relaxed_rows) add_form(cases, relaxed_form(row));
}

}  // namespace clproof::driver::builtins
