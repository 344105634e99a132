#include "core/base/text.hpp"
#include "driver/builtins/tables/math_rows.hpp"

#include <fmt/core.h>

namespace clproof::driver::builtins {
namespace {

using Ints = const Integers&;
using MaybeInt = std::optional<Int>;

// A scalar is promoted to int first, and two ushorts can overflow that.
MaybeInt multiply(Ints in) {
  if (in.type == ScalarType::uint16 && !fits(in.x * in.y, ScalarType::int32)) return {};
  return unless_overflow(product_of(in.x, in.y), in.type);
}

MaybeInt divide(Ints in) { return in.y == 0 ? MaybeInt() : unless_overflow(in.x / in.y, in.type); }
MaybeInt modulo(Ints in) { return divide(in) ? in.x % in.y : MaybeInt(); }

// The count is taken modulo the bits of the type, which for a scalar is promoted first.
template <bool Left, bool Scalar>
MaybeInt shift(Ints in) {
  const Int count = in.y & ((Scalar ? std::max(bit_count(in.type), 32) : bit_count(in.type)) - 1);
  return Left ? in.x * (Int{1} << count) : in.x >> count;
}

Form::Answers negated(const Operands& operands, const Rules& /*rules*/) {
  return {Answer::exactly(-operands[0].real())};
}

Form::Answers quotient(const Operands& operands, const Rules& rules) {
  const double ulps = math_row("divide").ulps.of(operands[0].type, rules);
  if (ulps == correctly_rounded) return reference::rounded<mpfr_div, 2>(operands, rules);
  return {Answer::within_ulps(reference::of_floats<mpfr_div, 2>(operands), ulps)};
}

struct OperatorRow {
  std::string_view name;
  /// `$t` is the type.
  std::string_view code;
  IntegerReference on_integers;
  /// Null if floats do not have it.
  Form::Answers (*on_floats)(const Operands&, const Rules&) = nullptr;
  /// Second operands that compilers treat specially.
  std::vector<Real> integer_constants;
  std::vector<Real> float_constants;
  /// The reference for scalars, if they differ from vectors.
  IntegerReference on_scalars = nullptr;
};

std::vector<OperatorRow> operator_rows() {
  using reference::rounded;
  // clang-format off
  return {
      {"add", "r[i] = $x + $y;", [](Ints in) { return unless_overflow(in.x + in.y, in.type); }, rounded<mpfr_add, 2>, {}, {0}},
      {"subtract", "r[i] = $x - $y;", [](Ints in) { return unless_overflow(in.x - in.y, in.type); }, rounded<mpfr_sub, 2>, {}, {-0.0L}},
      {"multiply", "r[i] = $x * $y;", multiply, rounded<mpfr_mul, 2>, {-1, 9, 16}, {0, -1, 2}},
      {"divide", "r[i] = $x / $y;", divide, quotient, {-1, 2, 3, 7, -8, 10, 127}, {2, 3, 0x1p15}},
      {"modulo", "r[i] = $x % $y;", modulo, nullptr, {3, 7, 8, -10}},
      {"negate", "r[i] = -$x;", [](Ints in) { return unless_overflow(-in.x, in.type); }, negated},
      {"increment", "$t v = $x;\nr[i] = ++v;", [](Ints in) { return unless_overflow(in.x + 1, in.type); }},
      {"decrement", "$t v = $x;\nv--;\nr[i] = v;", [](Ints in) { return unless_overflow(in.x - 1, in.type); }},
      {"and", "r[i] = $x & $y;", [](Ints in) -> MaybeInt { return in.x & in.y; }},
      {"or", "r[i] = $x | $y;", [](Ints in) -> MaybeInt { return in.x | in.y; }},
      {"xor", "r[i] = $x ^ $y;", [](Ints in) -> MaybeInt { return in.x ^ in.y; }},
      {"complement", "r[i] = ~$x;", [](Ints in) -> MaybeInt { return ~in.x; }},
      {"shift_left", "r[i] = $x << $y;", shift<true, false>, nullptr, {7, 73}, {}, shift<true, true>},
      {"shift_right", "r[i] = $x >> $y;", shift<false, false>, nullptr, {7, 63, 73}, {}, shift<false, true>},
  };
  // clang-format on
}

struct ComparisonRow {
  std::string_view name;
  std::string_view code;
  bool (*holds)(Real x, Real y);
};
constexpr auto comparison_rows = std::to_array<ComparisonRow>({
    {"equal", "r[i] = $x == $y;", [](Real x, Real y) { return x == y; }},
    {"not_equal", "r[i] = $x != $y;", [](Real x, Real y) { return x != y; }},
    {"less", "r[i] = $x < $y;", [](Real x, Real y) { return x < y; }},
    {"less_equal", "r[i] = $x <= $y;", [](Real x, Real y) { return x <= y; }},
    {"greater", "r[i] = $x > $y;", [](Real x, Real y) { return x > y; }},
    {"greater_equal", "r[i] = $x >= $y;", [](Real x, Real y) { return x >= y; }},
    {"logical_and", "r[i] = $x && $y;", [](Real x, Real y) { return x != 0 && y != 0; }},
    {"logical_or", "r[i] = $x || $y;", [](Real x, Real y) { return x != 0 || y != 0; }},
    {"logical_not", "r[i] = !$x;", [](Real x, Real /*y*/) { return x == 0; }},
});

Form operator_form(std::string_view name, std::string code, ScalarType type) {
  replace_all(code, "$t", fmt::format("{}$n", name_of(type)));
  Form form{.spellings = {{fmt::format("operator/{}/{}/$w", name, name_of(type)), code}},
            .results = {type}};
  for (const char* operand : {"$x", "$y", "$z"}) {
    if (code.find(operand) != std::string::npos) form.operands.push_back({type});
  }
  form.family = fmt::format("operator/{} {}", name, is_float(type));
  form.traits = {static_cast<int>(type)};
  return form;
}

// The embedded profile may give any zero as +0, and without CL_FP_INF_NAN anything out of range.
std::optional<Form::Answers> as_device_allows(Form::Answers answers, const Operands& operands,
                                              const Rules& rules) {
  const ScalarType type = operands[0].type;
  if (type != ScalarType::float32) return answers;
  const Real largest = two_to(format_of(type).max_exponent - 1);
  const auto in_range = [&](Real value) { return std::abs(value) < largest; };
  if (!rules.inf_nan &&
      !(in_range(operands[0].real()) && in_range(operands[1].real()) && in_range(answers[0].exact)))
    return std::nullopt;
  if (rules.embedded && std::signbit(answers[0].exact)) answers[0].either_zero = true;
  return answers;
}

// Scalars get their own reference, if the row has one.
void add_operator_form(Cases& cases, const OperatorRow& row, Form form) {
  if (row.on_scalars != nullptr && form.widths[0] == 1) {
    Form scalar = form;
    scalar.widths = scalar_width;
    scalar.reference = on_integers(row.on_scalars);
    add_form(cases, scalar);
    form.widths = form.widths.subspan(1);
  }
  add_form(cases, form);
}

void add_operator(Cases& cases, const OperatorRow& row, ScalarType type) {
  Form plain = operator_form(row.name, std::string(row.code), type);
  plain.reference = on_integers(row.on_integers);
  plain.signed_zeros = is_float(type);
  if (is_float(type)) {
    plain.reference = [on_floats = row.on_floats](const Operands& operands, const Rules& rules) {
      return as_device_allows(on_floats(operands, rules), operands, rules);
    };
  }
  if (row.name == "divide" || row.name == "modulo") plain.cost = 1;
  Form both = plain;
  if (plain.operands.size() == 2) {
    const std::string symbol = split(row.code, " ").at(3);
    both.spellings.push_back(
        {plain.spellings[0].name + "/assign", fmt::format("r[i] = $x;\nr[i] {}= $y;", symbol)});
  }
  add_operator_form(cases, row, both);

  const auto variant = [&](const std::string& suffix, std::span<const std::size_t> widths) {
    Form form = plain;
    form.spellings[0].name += suffix;
    form.widths = widths;
    return form;
  };
  for (const Real constant : is_float(type) ? row.float_constants : row.integer_constants) {
    if (constant < 0 && !is_float(type) && !is_signed_integer(type)) continue;
    Form form = variant(fmt::format("/y={}", constant), all_widths);
    form.operands[1].constant = bits_of(constant, type);
    add_operator_form(cases, row, form);
  }
  if (row.name == "multiply" || row.name.starts_with("shift")) {
    Form form = variant("/scalar", vector_widths);
    form.operands[1].broadcast = true;
    add_form(cases, form);
  }
  if (row.name == "divide" && type == ScalarType::float32) {
    Form form = variant("/correctly-rounded", all_widths);
    form.reference = reference::rounded<mpfr_div, 2>;
    form.options = "-cl-fp32-correctly-rounded-divide-sqrt";
    form.requirements.correctly_rounded_divide_sqrt = true;
    add_form(cases, form);
  }
}

}  // namespace

void add_operator_cases(Cases& cases) {
  for (const OperatorRow& row : operator_rows()) {
    for (const ScalarType type : all_types) {
      if (!is_float(type) || row.on_floats != nullptr) add_operator(cases, row, type);
    }
  }
  for (const ComparisonRow& row : comparison_rows) {
    for (const ScalarType type : all_types) {
      Form form = operator_form(row.name, std::string(row.code), type);
      form.reference = [row](const Operands& operands, const Rules& rules) {
        const bool nan = operands[0].is_nan() || operands[1].is_nan();
        if (nan && !rules.inf_nan && operands[0].type == ScalarType::float32)
          return one(Answer::unspecified());
        return one(Answer::exactly(row.holds(operands[0].real(), operands[1].real()) ? 1 : 0));
      };
      add_predicate(cases, form);
    }
  }
  for (const ScalarType type : all_types)
    add_selection(cases, operator_form("ternary", "r[i] = $z ? $x : $y;", type), signed_type(type),
                  0);
}

}  // namespace clproof::driver::builtins
