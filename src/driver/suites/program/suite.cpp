#include "harness/check/suite.hpp"
#include "core/base/integers.hpp"
#include "core/runtime/specialise.hpp"
#include "driver/catalogue.hpp"
#include "driver/numbers.hpp"
#include "limits.cl.hpp"

#include <fmt/core.h>

#include <cmath>

namespace clproof::driver {
namespace {

using Plans = std::vector<TestPlan>;
using Words = std::vector<cl_uint>;

// One launch, whose first argument is the output.
TestPlan single_launch(TestPlan plan, const std::string& kernel, const Array& expected,
                       std::vector<Argument> arguments, const Range& range = {{1}, {1}}) {
  arguments.insert(arguments.begin(), plan.add(PlanBuffer::output("out", {expected})));
  plan.launches.push_back({kernel, range, arguments});
  return plan;
}

TestPlan limits_program() { return {.source = std::string(limits_cl)}; }

Plans binary(TestContext& context) {
  const auto seed = static_cast<cl_uint>(context.seed());
  Words values{seed, seed + 1, seed + 2, seed + 3};
  for (cl_uint& value : values) {
    for (cl_uint round = 0; round < 8; ++round) value = std::rotl(value * 2654435761U, 13) + round;
  }
  Plans plans(2, single_launch(limits_program(), "scramble", values, {Argument::of(seed)},
                               {{values.size()}, {1}}));
  plans[1].through_binary = true;
  return plans;
}

// C99 requires room for 1,023 labels. Four share a line, to keep a reproducer short.
Plans long_switch(TestContext& /*context*/) {
  Words values(128);
  std::string source =
      "kernel void choose(global uint* out) {\n  const uint i = get_global_id(0);\n  switch (i) {";
  for (cl_uint label = 0; label < values.size(); ++label) {
    values[label] = label * (label + 3) + 1;
    source += fmt::format("{}case {}: out[i] = i * {} + 1; break;", label % 4 == 0 ? "\n    " : " ",
                          label, label + 3);
  }
  return {single_launch({source + "\n  }\n}\n"}, "choose", values, {}, {{values.size()}, {1}})};
}

// OpenCL requires all of these to be correctly rounded, and none survives being done in floats.
Plans fp64(TestContext& /*context*/) {
  constexpr double a = 1 + 0x1p-40;
  constexpr double b = 3e200;
  const std::string source =
      preamble(true) + R"(kernel void fp64(global double* out, double a, double b) {
  out[0] = a + 0x1p-52;
  out[1] = a * b;
  out[2] = a / b;
  out[3] = sqrt(b);
  out[4] = fma(a, a, -1.0);
  out[5] = a * 0x1p-1030;
}
)";
  const std::vector results{a + 0x1p-52,          a * b,        a / b, std::sqrt(b),
                            std::fma(a, a, -1.0), a * 0x1p-1030};
  return {single_launch({source}, "fp64", results, {Argument::of(a), Argument::of(b)})};
}

// The first two results are exact. The third loses its small term, whichever way the device rounds.
Plans fp16(TestContext& /*context*/) {
  constexpr float a = 1.5F;
  constexpr float b = 2.25F;
  const std::string source = preamble(false) + R"(#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void fp16(global half* out, float a, float b) {
  const half x = (half)a, y = (half)b;
  out[0] = x + y;
  out[1] = x * y;
  out[2] = (half)(y * (half)4096) + x;
}
)";
  std::vector<std::uint16_t> results;
  for (const float value : {a + b, a * b, b * 4096})
    results.push_back(clproof::half::narrow(value, Rounding::nearest_even));
  return {single_launch({source}, "fp16", Array(results, ScalarType::half),
                        {Argument::of(a), Argument::of(b)})};
}

// The pattern that `advance` in the Mandelbrot kernel avoids. Each step adds y to x, and 1 to y.
Plans struct_in_loops(TestContext& /*context*/) {
  TestPlan plan{.source = R"(typedef struct { int x, y; } pair;
pair step_of(pair z) { pair next; next.x = z.x + z.y; next.y = z.y + 1; return next; }
kernel void loops(global int* out, global const int* in) {
  pair z;
  z.x = in[0];
  z.y = in[1];
  for (int outer = 0; outer < in[2]; ++outer)
    for (int inner = 0; inner < 2; ++inner) z = step_of(z);
  out[0] = z.x;
  out[1] = z.y;
}
)"};
  const Argument in = plan.add(PlanBuffer::input("in", std::vector<cl_int>{0, 1, 2}));
  return {single_launch(plan, "loops", std::vector<cl_int>{1 + 2 + 3 + 4, 5}, {in})};
}

template <std::size_t Axis>
Plans work_group(TestContext& context) {
  const std::size_t size =
      std::min(context.kernel(limits_program(), "work_group").work_group_info().max_size,
               context.device().info().max_work_item_sizes.at(Axis));
  Range range{{1, 1, 1}, {1, 1, 1}};
  range.global[Axis] = range.local[Axis] = size;
  range.global[0] *= 2;
  const Words sums(2, static_cast<cl_uint>(size * (size + 1) / 2));
  return {single_launch(limits_program(), "work_group", sums,
                        {Argument::local_memory(sizeof(cl_uint))}, range)};
}

Plans local_memory(TestContext& context) {
  constexpr std::uint64_t alignment = 128;  // The kernel's own memory is padded to the argument's.
  const std::uint64_t own = round_up(
      context.kernel(limits_program(), "local_memory").work_group_info().local_memory_bytes,
      alignment);
  const auto words =
      static_cast<cl_uint>((context.device().info().local_memory_bytes - own) / sizeof(cl_uint));
  return {single_launch(limits_program(), "local_memory", Words{words},
                        {Argument::local_memory(words * sizeof(cl_uint)), Argument::of(words)})};
}

Plans constant_memory(TestContext& context) {
  constexpr std::uint64_t max_bytes = 64U << 20U;  // Some devices advertise gigabytes.
  const std::size_t last =
      std::min(context.device().info().max_constant_buffer_bytes, max_bytes) / sizeof(cl_uint) - 1;
  const Words mark{0xc0ffee};
  TestPlan plan = limits_program();
  const Argument table = plan.add(PlanBuffer::input("table", mark, {.offset = last}));
  return {single_launch(plan, "constant_memory", mark,
                        {table, Argument::of(static_cast<cl_uint>(last))})};
}

TableSuite::Row program_case(const std::string& name, Plans (*plans)(TestContext&),
                             const Requirements& requirements = {}) {
  CaseInfo info{
      .name = "program/" + name, .batch = "program", .requirements = requirements, .cost = 10};
  info.family = info.name.substr(0, info.name.rfind('/'));
  return {info, [plans](TestContext& context) { return context.execute_all(plans(context)); }};
}

}  // namespace

std::unique_ptr<Suite> make_program_suite() {
  return std::make_unique<TableSuite>(std::vector{
      program_case("binary/reload", binary),
      program_case("fp64/arithmetic", fp64, {.fp64 = true}),
      program_case("fp16/arithmetic", fp16, {.fp16 = true}),
      program_case("struct/nested-loops", struct_in_loops),
      program_case("switch/many-labels", long_switch),
      program_case("work_group/x", work_group<0>),
      program_case("work_group/y", work_group<1>),
      program_case("work_group/z", work_group<2>),
      program_case("memory/local", local_memory),
      program_case("memory/constant", constant_memory),
  });
}

}  // namespace clproof::driver
