#include "driver/builtins/tables/math_rows.hpp"

#include <fmt/core.h>

namespace clproof::driver::builtins {
namespace {

// The lists of edge cases prescribe each result for a zero or an infinite operand that the type
// can hold, except erfc(0), and also 1 for a power of 1.
bool is_listed_edge(const MathRow& row, const Operands& operands, std::size_t count, Real result) {
  if (row.name == "erfc" && operands[0].is_zero()) return false;
  const ScalarType type = operands[0].type;
  const auto is_special = [](const Value& value) {
    return value.is_zero() ||
           (is_float(value.type) && value.magnitude() == infinity_of(value.type));
  };
  const bool special = is_special(operands[0]) || (count > 1 && is_special(operands[1])) ||
                       ((row.name == "pow" || row.name == "powr") && operands[0].real() == 1);
  return special && row.traits.listed_edges && rounded_to(result, type).real() == result;
}

std::size_t operand_count(Signature signature) {
  using enum Signature;
  if (signature == xyz) return 3;
  return signature == xy || signature == xn || signature == xy_with_int ? 2 : 1;
}

// Changes the operands and results whose type is not the function's own.
void set_types(Form& form, Signature signature, ScalarType type) {
  using enum Signature;
  if (signature == xn) form.operands[1] = {ScalarType::int32};
  if (signature == code_to_x) form.operands[0] = {unsigned_type(type)};
  if (signature == x_to_int) form.results = {ScalarType::int32};
  if (signature == x_with_float) form.results.push_back(type);
  if (signature == x_with_int || signature == xy_with_int)
    form.results.push_back(ScalarType::int32);
}

// The cost of building a call. A GPU's compiler unrolls the longest functions for every lane.
double cost_of(const MathRow& row, ScalarType type) {
  constexpr std::array longest{"pow",       "pown",   "powr",   "rootn",    "fmod",
                               "remainder", "remquo", "lgamma", "lgamma_r", "tgamma"};
  if (std::find(longest.begin(), longest.end(), row.name) != longest.end())
    return type == ScalarType::float64 ? 16 : 6;
  return row.ulps.single > 0 ? 4 : 1;
}

// The call with a pointer for its second result, into each address space.
std::vector<Spelling> pointer_spellings(const Spelling& plain, ScalarType second, bool quotient) {
  const std::string call = plain.code.substr(0, plain.code.rfind(')'));
  // Only the sign and the low seven bits of a quotient are specified.
  const char* kept = quotient ? " % 128" : "";
  return {{plain.name, fmt::format("{}$n second;\n{}, &second);\ns[i] = second{};", name_of(second),
                                   call, kept)},
          {plain.name + "/global",
           fmt::format("{}, &s[i]);{}", call, quotient ? "\ns[i] %= 128;" : "")},
          {plain.name + "/local",
           fmt::format("{}, &tile[get_local_id(0)]);\ns[i] = tile[get_local_id(0)]{};", call, kept),
           true}};
}

// Compilers rewrite these calls, and the rewritten forms have other edge cases.
struct ConstantOperand {
  std::string_view function;
  std::size_t place;
  Real value;
};
constexpr auto constant_operands = std::to_array<ConstantOperand>({{"pow", 1, 0.5},
                                                                   {"pow", 1, 2},
                                                                   {"pow", 1, -1},
                                                                   {"pow", 0, 2},
                                                                   {"pown", 1, 3},
                                                                   {"rootn", 1, 2},
                                                                   {"fma", 1, 1},
                                                                   {"fma", 2, 0},
                                                                   {"fmax", 1, 0},
                                                                   {"fmod", 1, 1},
                                                                   {"ldexp", 1, -20}});

void add_variants(Cases& cases, const MathRow& row, ScalarType type) {
  if (row.name == "fmax" || row.name == "fmin" || row.name == "ldexp") {
    Form form = math_form(row, type, row.name, "/scalar");
    form.operands[1].broadcast = true;
    form.widths = vector_widths;
    add_form(cases, form);
  }
  for (const auto& [function, place, value] : constant_operands) {
    if (function != row.name) continue;
    Form form = math_form(row, type, row.name, fmt::format("/{}={}", "xyz"[place], value));
    form.operands[place].constant = bits_of(value, form.operands[place].type);
    add_form(cases, form);
  }
  if (row.name == "sqrt" && type == ScalarType::float32) {
    MathRow exact = row;
    exact.ulps = {correctly_rounded, correctly_rounded};
    Form form = math_form(exact, type, row.name, "/correctly-rounded");
    form.options = "-cl-fp32-correctly-rounded-divide-sqrt";
    form.requirements.correctly_rounded_divide_sqrt = true;
    add_form(cases, form);
  }
}

}  // namespace

Form math_form(const MathRow& row, ScalarType type, std::string_view function,
               std::string_view variant) {
  const std::size_t count = operand_count(row.signature);
  Form form = function_form("math", function, type, count, variant);
  set_types(form, row.signature, type);
  if (form.results.size() == 2)
    form.spellings = pointer_spellings(form.spellings[0], form.results[1],
                                       row.signature == Signature::xy_with_int);
  form.signed_zeros = row.traits.signed_zeros;
  form.periodic = row.traits.periodic;
  form.estimates = row.estimates;
  form.cost = cost_of(row, type);
  form.quick_period = 12;
  form.scalar_alone = variant.empty() || variant == "/relaxed";
  form.reference = [row, type, count](const Operands& operands, const Rules& rules) {
    Form::Answers answers = row.reference(operands, rules);
    for (Answer& answer : answers) {
      if (answer.bound != Answer::Bound::ulps) continue;
      answer.tolerance = row.ulps.of(type, rules);
      if (answer.tolerance == correctly_rounded) answer.bound = Answer::Bound::rounded;
      if (is_listed_edge(row, operands, count, answer.exact)) answer.prescribed = true;
    }
    return answers;
  };
  return form;
}

void add_math_cases(Cases& cases) {
  for (const MathRow& row : math_rows()) {
    if (row.name == "divide" || row.name == "recip") continue;
    for (const ScalarType type : float_types) {
      add_form(cases, math_form(row, type, row.name));
      add_variants(cases, row, type);
    }
  }
  add_reduced_accuracy(cases);
}

}  // namespace clproof::driver::builtins
