#include "driver/suites/half/cases.hpp"

#include "core/base/integers.hpp"
#include "core/runtime/quirks.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clproof::driver::half {
namespace {

// Small enough that a launch's buffers stay in the host's cache while they are compared.
constexpr std::size_t max_elements = 1U << 17U;
constexpr std::size_t few_elements = 4096;
constexpr std::uint32_t invariant_repeats = 9;
constexpr std::size_t widest_vector_bytes = 32;
// Tiny launches take their inputs from past a stream's edge values, well apart.
constexpr std::size_t tiny_start = 300;
constexpr std::size_t tiny_spacing = 64;

// The part of a stream that one launch takes.
struct Window {
  std::size_t start = 0;
  std::size_t items = 0;
  std::uint32_t shift = 0;
};

// Number of vectors from one store to the next. The gaps catch overruns.
std::uint32_t stride_of(const Case& test) {
  if (!test.store || test.shape == KernelShape::adjacent) return 1;
  return test.space == Space::in_private ? 3 : 2;
}

std::vector<Window> windows_of(const Case& test, const Stream& stream, const DeviceInfo& device) {
  const bool every_input =
      test.shape == KernelShape::plain || test.shape == KernelShape::round_trip;
  const bool shifts =
      !test.aligned && (test.shape == KernelShape::shifted || test.shape == KernelShape::adjacent ||
                        test.shape == KernelShape::invariant_shifted ||
                        (!test.store && test.shape == KernelShape::plain));
  std::size_t max_items = std::min(max_elements / test.width, quirks::small_launch);
  if (test.space == Space::in_constant) {
    max_items = std::min<std::size_t>(max_items,
                                      (device.max_constant_buffer_bytes / 2 - 32) / test.pitch());
  }

  std::vector<Window> windows;
  // Each turn starts one place later in the stream, which moves every input to the next lane.
  for (std::size_t turn = 0;
       turn < (every_input ? test.width : std::max<std::size_t>(test.width, 4)); ++turn) {
    Window whole{.start = turn,
                 .items = divide_up(every_input ? stream.size : few_elements, test.width),
                 .shift = shifts ? static_cast<std::uint32_t>(turn + 1) : 0};
    if (test.shape == KernelShape::arithmetic) {
      const std::size_t eighth = stream.size / 8;
      whole.start += turn % 4 * eighth;
      whole.items = divide_up(eighth, test.width) - 1;
    } else if (test.shape == KernelShape::tiny) {
      whole.start = tiny_start + turn * tiny_spacing;
      whole.items = turn % 4 + 1;
    }
    for (std::size_t first = 0; first < whole.items; first += max_items) {
      windows.push_back({whole.start + first * test.width, std::min(max_items, whole.items - first),
                         whole.shift});
    }
  }
  return windows;
}

// Each vector of `values`, `repeats` times over.
Array repeated(const Array& values, std::size_t width, std::size_t repeats) {
  if (repeats == 1) return values;
  return make_array(values.type(), values.size() * repeats, [&](std::size_t at) {
    return values.bits(at / width / repeats * width + at % width);
  });
}

Launch probe_launch(const Case& test, std::vector<Argument> arguments, const Window& window,
                    std::uint32_t repeats, std::size_t group_size) {
  for (const cl_uint value :
       {window.shift, static_cast<cl_uint>(test.pitch()), stride_of(test), repeats})
    arguments.push_back(Argument::of(value));
  arguments.insert(arguments.end(), {Argument::of(factor), Argument::of(term)});
  // A vector and a gap for each work-item, and room for the offsets.
  if (test.space == Space::in_local)
    arguments.push_back(Argument::local_memory((2 * group_size + 3) * widest_vector_bytes));
  return {"probe", {{round_up(window.items, group_size)}, {group_size}}, arguments};
}

TestPlan plan_of(const Case& test, const Probe& probe, const Stream& stream, const Window& window) {
  const std::size_t count = window.items * test.width;
  const std::uint32_t repeats = test.invariant() ? invariant_repeats : 1;
  const auto results = [&](const Array& all) {
    return repeated(all.slice(window.start, count), test.width, repeats);
  };
  Layout in{.length = test.width,
            .stride = test.input() == ScalarType::half ? test.pitch() : test.width};
  Layout out{.length = test.width, .stride = test.width};
  if (test.store) {
    out.offset = window.shift + (stride_of(test) > 1 ? test.pitch() : 0);
    out.stride = stride_of(test) * test.pitch();
    // vstorea_half3 writes a half3, whose fourth component is undefined.
    out.slack = test.pitch() - test.width;
  } else {
    in.offset = window.shift + test.pitch();
  }

  TestPlan plan{.source = probe.source,
                .items = window.items,
                .note = fmt::format("pointer shifted by {}", window.shift)};
  const Argument input =
      plan.add(PlanBuffer::input("input", stream.inputs.slice(window.start, count), in));
  const Argument output =
      plan.add(PlanBuffer::output("output",
                                  {.values = results(stream.results.values),
                                   .alternatives = results(stream.results.alternatives)},
                                  out));
  const Argument which = Argument::of(probe.selectors.at(test.name()));
  plan.launches.push_back(probe_launch(test, {input, output, which, Argument::item_count()}, window,
                                       repeats, probe.group_size));
  return plan;
}

}  // namespace

std::vector<TestPlan> plans_of(const Case& test, const Probe& probe, const Stream& stream,
                               const DeviceInfo& device) {
  return transformed(windows_of(test, stream, device),
                     [&](const Window& window) { return plan_of(test, probe, stream, window); });
}

TestPlan idle_plan(const Case& test, const Probe& probe) {
  TestPlan plan{.source = probe.source};
  const Argument input =
      plan.add(PlanBuffer::scratch("input", ScalarType::uint8, widest_vector_bytes));
  const Argument output =
      plan.add(PlanBuffer::scratch("output", ScalarType::uint8, widest_vector_bytes));
  const Argument zero = Argument::of(cl_uint{0});
  plan.launches.push_back(
      probe_launch(test, {input, output, zero, zero}, {.items = 1}, 1, probe.group_size));
  return plan;
}

}  // namespace clproof::driver::half
