#include "driver/builtins/call_program.hpp"
#include "driver/builtins/tables/collective.hpp"

#include <fmt/core.h>

namespace clproof::driver::builtins {
namespace {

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
    Layout layout = layout_of({.width = width});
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

}  // namespace

void add_group_memory_cases(Cases& cases) {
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
}

}  // namespace clproof::driver::builtins
