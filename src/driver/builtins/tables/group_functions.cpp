#include "driver/builtins/tables/collective.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clproof::driver::builtins {
namespace {

// The largest work-group. It is no multiple of a likely sub-group's size.
constexpr std::size_t row_length = 60;

// All sub-groups but the last are full. get_sub_group_size has a case of its own, and no other
// relies on it.
constexpr std::string_view sub_group_size =
    "min(get_max_sub_group_size(), (uint)get_local_size(0) - get_sub_group_id() * "
    "get_max_sub_group_size())";

struct GroupRow {
  enum class Combine { add, min, max, all, any, last };
  enum class Over { all_items, up_to_own, before_own };

  std::string_view name;
  Combine combine;
  Over over = Over::all_items;
};

using Combine = GroupRow::Combine;
using Over = GroupRow::Over;
constexpr auto group_rows = std::to_array<GroupRow>({
    {"all", Combine::all},
    {"any", Combine::any},
    {"broadcast", Combine::last},
    {"reduce_add", Combine::add},
    {"reduce_min", Combine::min},
    {"reduce_max", Combine::max},
    {"scan_inclusive_add", Combine::add, Over::up_to_own},
    {"scan_inclusive_min", Combine::min, Over::up_to_own},
    {"scan_inclusive_max", Combine::max, Over::up_to_own},
    {"scan_exclusive_add", Combine::add, Over::before_own},
    {"scan_exclusive_min", Combine::min, Over::before_own},
    {"scan_exclusive_max", Combine::max, Over::before_own},
});

bool is_vote(Combine combine) { return combine == Combine::all || combine == Combine::any; }

// Sums are of small whole numbers, which are exact in any order. In a vote, about one work-item
// differs.
Real draw_member(Combine combine, ScalarType type, Random& random) {
  if (is_vote(combine))
    return (random.below(row_length) == 0) == (combine == Combine::any)
               ? random.between(-3, 3) * 2 + 1
               : 0;
  if (combine == Combine::add && is_float(type)) return random.between(1, 32);
  Value value{random.bits(type), type};
  if (combine == Combine::add && is_signed_integer(type))
    value.bits = wrap(value.ordinal() / 64, type);
  return value.is_nan() || value.is_subnormal() || value.is_zero() ? 1 : value.real();
}

Real identity_of(Combine combine, ScalarType type) {
  if (combine == Combine::min) return is_float(type) ? infinity : Real(max_of(type));
  if (combine == Combine::max) return is_float(type) ? -infinity : Real(min_of(type));
  return combine == Combine::all ? 1 : 0;
}

Real combined(Combine combine, ScalarType type, Real before, Real next) {
  if (combine == Combine::add && is_float(type)) return before + next;
  if (combine == Combine::add)
    return Value{wrap(static_cast<Int>(before) + static_cast<Int>(next), type), type}.real();
  if (combine == Combine::last) return next;
  if (is_vote(combine)) next = next == 0 ? 0 : 1;
  return combine == Combine::min || combine == Combine::all ? std::min(before, next)
                                                            : std::max(before, next);
}

// How work-items fall into sub-groups is up to the driver. So each takes its input by its place in
// its group, and the host gives the result of the first k inputs, for every k.
std::string group_kernel(const GroupRow& row, std::string_view function, bool sub_group,
                         ScalarType type) {
  const std::string_view size = sub_group ? sub_group_size : "get_local_size(0)";
  const std::array<std::string_view, 3> counts{size, "own + 1", "own"};
  return fmt::format(
      R"(kernel void $k(global {0}* r, global const {1}* x, global const {1}* firsts) {{
  const size_t i = get_global_id(0), own = {2}, row = {3};
  const {1} result = {4}(x[row * {5} + own]{6}){7};
  r[i] = as_{0}(result) ^ as_{0}(firsts[row * {8} + {9}]);
}}
)",
      name_of(unsigned_type(type)), name_of(type),
      sub_group ? "get_sub_group_local_id()" : "get_local_id(0)",
      sub_group ? fmt::format("(get_group_id(0) + get_sub_group_id()) % {}", collective_groups)
                : "get_group_id(0)",
      function, row_length, row.combine == Combine::last ? fmt::format(", {} - 1", size) : "",
      is_vote(row.combine) ? " != 0" : "", row_length + 1,
      counts.at(static_cast<std::size_t>(row.over)));
}

KernelCase group_case(const GroupRow& row, bool sub_group, ScalarType type) {
  const std::string function = fmt::format("{}_group_{}", sub_group ? "sub" : "work", row.name);
  KernelCase test = collective_case(function, type);
  Requirements& requirements = test.info.requirements;
  requirements.newer_language = true;
  (sub_group ? requirements.sub_groups : requirements.work_group_functions) = true;
  test.source = group_kernel(row, function, sub_group, type);
  test.run = [=, name = test.info.name](TestContext& context, TestPlan plan,
                                        const std::string& kernel) {
    Random random(context.seed(), name);
    std::vector<Real> inputs;
    std::vector<Real> firsts;
    for (std::size_t group = 0; group < collective_groups; ++group) {
      firsts.push_back(identity_of(row.combine, type));
      for (std::size_t item = 0; item < row_length; ++item)
        firsts.push_back(combined(row.combine, type, firsts.back(),
                                  inputs.emplace_back(draw_member(row.combine, type, random))));
    }
    const auto as_array = [&](const std::vector<Real>& values) {
      return make_array(type, values.size(),
                        [&](std::size_t index) { return bits_of(values[index], type); });
    };
    const std::size_t group =
        context.kernel(plan, kernel).exact_range({row_length}, row_length).local[0];
    const Array zeros = make_array(unsigned_type(type), collective_groups * group,
                                   [](std::size_t /*index*/) { return 0; });
    const Argument r = plan.add(PlanBuffer::output("r", {zeros}));
    const Argument x = plan.add(PlanBuffer::input("x", as_array(inputs)));
    plan.launches = {{kernel,
                      {{zeros.size()}, {group}},
                      {r, x, plan.add(PlanBuffer::input("firsts", as_array(firsts)))}}};
    plan.note = fmt::format(
        "as it holds the bits of that work-item's result that are wrong, in groups of {}", group);
    return context.execute(plan);
  };
  return test;
}

KernelCase sub_group_size_case() {
  KernelCase test = collective_case("get_sub_group_size", ScalarType::int32);
  test.info.requirements.newer_language = test.info.requirements.sub_groups = true;
  test.source = fmt::format(R"(kernel void $k(global int* r) {{
  const size_t i = get_global_id(0);
  r[i] = (int)get_sub_group_size() - (int){};
}}
)",
                            sub_group_size);
  test.run = [](TestContext& context, TestPlan plan, const std::string& kernel) {
    const Range range = context.kernel(plan, kernel).exact_range({row_length}, row_length);
    const Argument r = plan.add(PlanBuffer::output("r", {std::vector<cl_int>(row_length)}));
    plan.launches = {{kernel, range, {r}}};
    plan.note = fmt::format("as it is how far the size is out, in groups of {}", range.local[0]);
    return context.execute(plan);
  };
  return test;
}

}  // namespace

void add_group_function_cases(Cases& cases) {
  cases.kernels.push_back(sub_group_size_case());
  for (const bool sub_group : {false, true}) {
    for (const GroupRow& row : group_rows) {
      for (const ScalarType type : all_types) {
        if (is_vote(row.combine) ? type == ScalarType::int32 : is_float(type) || size_of(type) >= 4)
          cases.kernels.push_back(group_case(row, sub_group, type));
      }
    }
  }
}

}  // namespace clproof::driver::builtins
