#include "driver/builtins/call.hpp"

#include <fmt/core.h>

// The functions that work-items call together.

namespace clproof::driver::builtins {
namespace {

constexpr std::size_t collective_groups = 32;

// The case `collective/FUNCTION/TYPE`, and then `/VARIANT` if there is one.
KernelCase collective_case(std::string_view function, ScalarType type,
                           const std::string& variant = "") {
  KernelCase test;
  test.info = {.name = fmt::format("collective/{}/{}{}{}", function, name_of(type),
                                   variant.empty() ? "" : "/", variant),
               .cost = 20,
               .family = fmt::format("collective/{}", function),
               .traits = {static_cast<int>(type)}};
  test.info.quick = is_sampled(test.info.name, 40);
  require_type(test.info.requirements, type);
  return test;
}

// Async copies, barriers, fences and the work-item functions.

// Number of vectors that a group copies. It is no multiple of the group's size.
constexpr std::size_t copied = 53;
constexpr std::size_t copy_stride = 3;

// A group copies its part in, reverses it in local memory, and copies it out. A strided copy must
// leave the vectors between its own alone.
KernelCase copy_case(bool strided, ScalarType type, std::size_t width) {
  const std::string_view function =
      strided ? "async_work_group_strided_copy" : "async_work_group_copy";
  const std::size_t stride = strided ? copy_stride : 1;
  KernelCase test = collective_case(function, type, std::to_string(width));
  test.info.traits.push_back(static_cast<int>(width));
  test.source = fmt::format(R"(kernel void $k(global {0}* r, global const {0}* x) {{
  local {0} in[{1}], out[{1}];
  const size_t start = get_group_id(0) * {2};
  prefetch(x + start, {1});
  event_t copy = {3}(in, x + start, {1}, {4}0);
  wait_group_events(1, &copy);
  for (size_t k = get_local_id(0); k < {1}; k += get_local_size(0)) out[k] = in[{1} - 1 - k];
  barrier(CLK_LOCAL_MEM_FENCE);
  copy = {3}(r + start, out, {1}, {4}0);
  wait_group_events(1, &copy);
}}
)",
                            type_name(type, width), copied, copied * stride, function,
                            strided ? fmt::format("{}, ", stride) : "");
  test.run = [=, name = test.info.name](TestContext& context, TestPlan plan,
                                        const std::string& kernel) {
    Random random(context.seed(), name);
    const std::size_t count = collective_groups * copied * width;
    const Array x =
        make_array(type, count, [&](std::size_t /*index*/) { return random.bits(type); });
    const Array r = make_array(type, count, [&](std::size_t index) {
      const std::size_t vector = index / width;
      return x.bits((vector / copied * copied + copied - 1 - vector % copied) * width +
                    index % width);
    });
    Layout layout = Parameter{.width = width}.layout();
    layout.stride *= stride;
    const Argument out = plan.add(PlanBuffer::output("r", {r}, layout));
    const Argument in = plan.add(PlanBuffer::input("x", x, layout));
    const std::size_t group =
        context.kernel(plan, kernel).padded_range({1}, call_group_size).local[0];
    plan.launches = {{kernel, {{collective_groups * group}, {group}}, {out, in}}};
    return context.execute(plan);
  };
  return test;
}

// Each work-item takes its neighbour's value, again and again. The fences change no result, so
// their cases show only that they build and run.
KernelCase barrier_case(std::string_view function, bool local) {
  constexpr std::size_t turns = 5;
  constexpr std::size_t max_items = 64;
  KernelCase test = collective_case(function, ScalarType::uint32, local ? "local" : "global");
  const std::string_view flag = local ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE";
  test.source = fmt::format(
      R"(kernel void $k(global uint* r, global uint* room) {{
  {0};
  const size_t i = get_global_id(0), own = get_local_id(0);
  uint value = i;
  for (int turn = 0; turn < {1}; ++turn) {{
    shared[own] = value;{2}
    barrier({3});
    value = shared[(own + 1) % get_local_size(0)];
    barrier({3});
  }}
  r[i] = value;
}}
)",
      local ? fmt::format("local uint shared[{}]", max_items)
            : "global uint* shared = room + get_group_id(0) * get_local_size(0)",
      turns, function == "barrier" ? "" : fmt::format("\n    {}({});", function, flag), flag);
  test.run = [](TestContext& context, TestPlan plan, const std::string& kernel) {
    const Range range =
        context.kernel(plan, kernel).exact_range({collective_groups * max_items}, max_items);
    const std::size_t group = range.local[0];
    const Array r = make_array(ScalarType::uint32, range.global[0], [&](std::size_t i) {
      return i / group * group + (i + turns) % group;
    });
    const Argument out = plan.add(PlanBuffer::output("r", {r}));
    plan.launches = {{kernel,
                      range,
                      {out, plan.add(PlanBuffer::scratch("room", ScalarType::uint32, r.size()))}}};
    return context.execute(plan);
  };
  return test;
}

// What a work-item with the global id `id` gets for a dimension of `global` items in groups of
// `local`.
struct WorkItemRow {
  std::string_view name;
  std::size_t (*value)(std::size_t id, std::size_t global, std::size_t local);
};
using Size = std::size_t;
constexpr auto work_item_rows = std::to_array<WorkItemRow>({
    {"get_work_dim", [](Size, Size, Size) -> Size { return 3; }},
    {"get_global_size", [](Size, Size global, Size) { return global; }},
    {"get_global_id", [](Size id, Size, Size) { return id; }},
    {"get_local_size", [](Size, Size, Size local) { return local; }},
    {"get_local_id", [](Size id, Size, Size local) { return id % local; }},
    {"get_num_groups", [](Size, Size global, Size local) { return global / local; }},
    {"get_group_id", [](Size id, Size, Size local) { return id / local; }},
    {"get_global_offset", [](Size, Size, Size) -> Size { return 0; }},
});

// The dimension is known only at run time. One past the last must act as a dimension of one item.
KernelCase work_item_case(const WorkItemRow& row) {
  constexpr std::array<std::size_t, 4> sizes{12, 10, 6, 1};
  KernelCase test = collective_case(row.name, ScalarType::uint32);
  test.source = fmt::format(R"(kernel void $k(global uint* r, uint dimensions) {{
  const size_t item = (get_global_id(2) * {1} + get_global_id(1)) * {0} + get_global_id(0);
  for (uint d = 0; d < dimensions; ++d) {{
    const size_t i = item * dimensions + d;
    r[i] = {2}({3});
  }}
}}
)",
                            sizes[0], sizes[1], row.name, row.name == "get_work_dim" ? "" : "d");
  test.run = [=](TestContext& context, TestPlan plan, const std::string& kernel) {
    const bool fits_group = context.kernel(plan, kernel).work_group_info().max_size >= 24 &&
                            context.device().info().max_work_item_sizes.at(2) >= 3;
    const Extent local = fits_group ? Extent{4, 2, 3, 1} : Extent{1, 1, 1, 1};
    const Array r = make_array(
        ScalarType::uint32, sizes[0] * sizes[1] * sizes[2] * sizes.size(), [&](std::size_t index) {
          const std::size_t dimension = index % sizes.size();
          std::size_t id = index / sizes.size();
          for (std::size_t lower = 0; lower < dimension; ++lower) id /= sizes.at(lower);
          return row.value(id % sizes.at(dimension), sizes.at(dimension), local[dimension]);
        });
    const Argument out =
        plan.add(PlanBuffer::output("r", {r}, {.length = sizes.size(), .stride = sizes.size()}));
    plan.launches = {{kernel,
                      {{sizes.begin(), sizes.end() - 1}, {local.begin(), local.end() - 1}},
                      {out, Argument::of(cl_uint{sizes.size()})}}};
    plan.note = "for the dimension that is its index modulo 4";
    return context.execute(plan);
  };
  return test;
}

// Votes, broadcasts, reductions and scans, of work-groups and of sub-groups.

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

void add_collective_cases(Cases& cases) {
  for (const bool strided : {false, true}) {
    for (const ScalarType type : all_types) {
      for (const std::size_t width : all_widths)
        cases.kernels.push_back(copy_case(strided, type, width));
    }
  }
  for (const char* function : {"barrier", "mem_fence", "read_mem_fence", "write_mem_fence"}) {
    for (const bool local : {true, false}) cases.kernels.push_back(barrier_case(function, local));
  }
  for (const WorkItemRow& row : work_item_rows) cases.kernels.push_back(work_item_case(row));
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
