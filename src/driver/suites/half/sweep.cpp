#include "driver/suites/half/cases.hpp"

#include "core/base/integers.hpp"
#include "core/runtime/specialise.hpp"
#include "summarise.cl.hpp"

namespace clproof::driver::half {
namespace {

// summarise.cl says what a run is. An item of a plan is three runs, which is a multiple of every
// width.
constexpr std::size_t run_length = 4096;
constexpr std::size_t unit_floats = 3 * run_length;
constexpr std::size_t all_units = divide_up(std::uint64_t{1} << 32U, unit_floats);
constexpr std::size_t places_buffer = 0;
constexpr std::size_t summary_buffer = 1;

std::string sweep_source(const Case& test) {
  std::string lanes = "0";
  for (std::size_t lane = 1; lane < test.width; ++lane) lanes += fmt::format(", {}", lane);
  return preamble(false) + Definition("RUN", run_length).line +
         Definition("WIDTH", test.width).line + Definition("PITCH", test.pitch()).line +
         fmt::format(
             "kernel void sweep(global half* out, global const uint* firsts) {{\n"
             "  const uint first = firsts[get_global_id(1)] + get_global_id(0) * WIDTH;\n"
             "  const size_t item = get_global_id(1) * get_global_size(0) + get_global_id(0);\n"
             "  {0}(as_float{1}(first + (uint{1})({2})), item, out);\n}}\n",
             test.function(), width_suffix(test.width), lanes) +
         std::string(summarise_cl);
}

// The float that a value of the summary is for, taking the third of a run to be at `place`.
std::uint32_t input_of(std::size_t first_unit, std::size_t index, std::uint32_t place = 1) {
  return static_cast<std::uint32_t>(first_unit * unit_floats + index / 3 * run_length +
                                    (index % 3 == 2 ? place : index % 3));
}

}  // namespace

PlanResult sweep(const Case& test, TestContext& context) {
  const DeviceInfo& device = context.device().info();
  const Rules rules = Rules::of(context.device());
  const std::size_t unit_halves = unit_floats / test.width * test.pitch();
  // A CPU reads the halves back from its cache. A GPU needs many runs to be busy.
  const bool cpu = device.type == DeviceType::cpu;
  const std::size_t max_units =
      std::min<std::size_t>(cpu ? 256 : 4096, device.max_buffer_bytes / 2 / unit_halves);
  const TestPlan program{.source = sweep_source(test)};
  const std::size_t row = unit_floats / test.width;
  const std::size_t sweep_group = context.kernel(program, "sweep").exact_range({row}).local[0];
  const std::size_t summary_group =
      context.kernel(program, "summarise").exact_range({1, 32}, cpu ? 1 : 32).local[1];

  PlanResult result;
  for (std::size_t first = 0; first < all_units && result.can_go_on(); first += max_units) {
    TestPlan plan = program;
    plan.items = std::min(max_units, all_units - first);
    std::vector<cl_uint> starts(plan.items);
    for (std::size_t unit = 0; unit < plan.items; ++unit) starts[unit] = input_of(first + unit, 0);
    const Argument places =
        plan.add(PlanBuffer::scratch("places", ScalarType::uint32, 3 * plan.items));
    const Array inputs = make_array(ScalarType::float32, 9 * plan.items,
                                    [&](std::size_t index) { return input_of(first, index); });
    const Argument summary =
        plan.add(PlanBuffer::output("summary", results_of(test, rules, inputs)));
    // This is not cleared, which would take as long as the sweep: the ordinary cases look for
    // missing writes.
    const Argument halves =
        plan.add(PlanBuffer::scratch("halves", ScalarType::half, plan.items * unit_halves));
    const Argument firsts = plan.add(PlanBuffer::input("first_float", starts));
    plan.launches.push_back({"sweep", {{row, plan.items}, {sweep_group, 1}}, {halves, firsts}});
    plan.launches.push_back({"summarise",
                             {{3, round_up(plan.items, summary_group)}, {1, summary_group}},
                             {halves, summary, places, Argument::item_count()}});

    result += context.execute(plan, [&](Execution& execution, PlanResult& own) {
      if (own.passed()) return;
      const FailureLocation& at = own.location;
      const auto place =
          static_cast<std::uint32_t>(execution.read(places_buffer).bits(at.index / 3));
      const std::uint32_t input = input_of(first, at.index, place);
      own.verdict.worst = fmt::format(
          "input {}, lane {}: expected {}, actual {}", show(input, ScalarType::float32),
          input % test.width,
          show(plan.buffers[summary_buffer].expected.values.bits(at.index), ScalarType::half),
          show(execution.read(summary_buffer).bits(at.index), ScalarType::half));
    });
    context.report_progress(static_cast<double>(first) / all_units);
  }
  return result;
}

}  // namespace clproof::driver::half
