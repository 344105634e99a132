#include "driver/builtins/form.hpp"

#include <fmt/core.h>

namespace clproof::driver::builtins {
namespace {

using In = const Integers&;
using Out = std::optional<Int>;

Out mad_sat(In in) {
  const Int product = product_of(in.x, in.y);
  // Adding z could overflow here too.
  if (in.type == ScalarType::uint64 && (product >> 64) != 0) return max_of(in.type);
  return saturate(product + in.z, in.type);
}

Out mad24(In in) {
  const Int low = min_of(in.type) >> 8;
  const Int high = max_of(in.type) >> 8;
  if (std::min(in.x, in.y) < low || std::max(in.x, in.y) > high ||
      !unless_overflow(in.x * in.y, in.type))
    return {};
  return unless_overflow(in.x * in.y + in.z, in.type);
}

struct IntegerRow {
  enum class Types { same, unsigned_result, widening, only_32_bits };

  std::string_view name;
  std::size_t operands;
  IntegerReference reference;
  Types types = Types::same;
  /// Whether a vector call may have scalars for all operands but the first.
  bool takes_scalars = false;
  /// A second operand that compilers treat specially.
  std::optional<int> constant;
};

using enum IntegerRow::Types;
// clang-format off
constexpr auto integer_rows = std::to_array<IntegerRow>({
    {"abs", 1, [](In in) -> Out { return in.x < 0 ? -in.x : in.x; }, unsigned_result},
    {"abs_diff", 2, [](In in) -> Out { return std::max(in.x - in.y, in.y - in.x); }, unsigned_result},
    {"add_sat", 2, [](In in) -> Out { return saturate(in.x + in.y, in.type); }, same, false, 1},
    {"clamp", 3, [](In in) { return in.y > in.z ? Out() : std::clamp(in.x, in.y, in.z); }, same, true},
    {"clz", 1, [](In in) -> Out { return leading_zeros(in); }},
    {"hadd", 2, [](In in) -> Out { return (in.x + in.y) >> 1; }},
    {"mad24", 3, mad24, only_32_bits},
    {"mad_hi", 3, [](In in) { return unless_overflow(high_half(in) + in.z, in.type); }},
    {"mad_sat", 3, mad_sat, same, false, 2},
    {"max", 2, [](In in) -> Out { return std::max(in.x, in.y); }, same, true},
    {"min", 2, [](In in) -> Out { return std::min(in.x, in.y); }, same, true},
    {"mul24", 2, mad24, only_32_bits, false, 4},
    {"mul_hi", 2, [](In in) -> Out { return high_half(in); }, same, false, 4},
    {"popcount", 1, [](In in) -> Out { return std::popcount(wrap(in.x, in.type)); }},
    {"rhadd", 2, [](In in) -> Out { return (in.x + in.y + 1) >> 1; }},
    {"rotate", 2, [](In in) -> Out { return rotated(in); }, same, false, 8},
    {"sub_sat", 2, [](In in) -> Out { return saturate(in.x - in.y, in.type); }, same, false, 1},
    {"upsample", 2, [](In in) -> Out { return in.x * (Int{1} << bit_count(in.type)) + in.y; }, widening},
});
// clang-format on

Form integer_form(const IntegerRow& row, ScalarType type, const std::string& variant) {
  Form form = function_form("integer", row.name, type, row.operands, variant);
  form.reference = on_integers(row.reference);
  if (row.types == unsigned_result) form.results = {unsigned_type(type)};
  if (row.types == widening) {
    form.operands[1] = {unsigned_type(type)};
    form.results = {static_cast<ScalarType>(static_cast<int>(type) + 1)};
  }
  form.scalar_alone = variant.empty();
  form.cost = 0.5;
  form.quick_period = 32;
  return form;
}

}  // namespace

void add_integer_cases(Cases& cases) {
  for (const IntegerRow& row : integer_rows) {
    for (const ScalarType type : integer_types) {
      if ((row.types == widening && size_of(type) == 8) ||
          (row.types == only_32_bits && size_of(type) != 4))
        continue;
      add_form(cases, integer_form(row, type, ""));
      if (row.takes_scalars) {
        Form form = integer_form(row, type, "/scalar");
        for (Operand& operand : std::span(form.operands).subspan(1)) operand.broadcast = true;
        form.widths = vector_widths;
        add_form(cases, form);
      }
      if (const std::optional<int> constant = row.constant) {
        Form form = integer_form(row, type, fmt::format("/y={}", *constant));
        form.operands[1].constant = *constant;
        add_form(cases, form);
      }
    }
  }
}

}  // namespace clproof::driver::builtins
