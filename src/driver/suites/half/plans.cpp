#include "driver/suites/half/cases.hpp"

#include "core/base/integers.hpp"
#include "core/runtime/quirks.hpp"
#include "core/runtime/specialise.hpp"
#include "driver/switch_text.hpp"
#include "frames.cl.hpp"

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

std::string load_body(const Case& test) {
  std::string value = fmt::format("{}(from, in)", test.function());
  if (test.shape == KernelShape::arithmetic) value += " * factor + term";
  const std::string place = test.invariant() ? "to * repeats + k" : "to";
  const std::string write = test.width == 1
                                ? fmt::format("out[{}] = {};", place, value)
                                : fmt::format("vstore{}({}, {}, out);", test.width, value, place);
  return test.invariant() ? "for (uint k = 0; k < repeats; ++k) " + write : write;
}

std::string store_body(const Case& test) {
  std::string value = test.width == 1 ? "in[from]" : fmt::format("vload{}(from, in)", test.width);
  if (test.shape == KernelShape::round_trip) {
    const Case load{.aligned = test.aligned, .width = test.width};
    value = load.function() + "(from, in)";
  } else if (test.shape == KernelShape::arithmetic) {
    // From a double this rounds twice, and a compiler must not fold the two into one.
    value = test.source == ScalarType::float64 ? fmt::format("convert_float{}({} * (double)factor)",
                                                             width_suffix(test.width), value)
                                               : value + " * factor + term";
  }
  if (!test.invariant()) return fmt::format("{}({}, to, out);", test.function(), value);
  return fmt::format(
      "{{ const {}{} value = {}; for (uint k = 0; k < repeats; ++k) {}(value, to + k * stride, "
      "out); }}",
      name_of(test.source), width_suffix(test.width), value, test.function());
}

// The one frame that is needed, so that a reproducer's kernel is short.
std::string frame_of(const Case& test) {
  const Space space = test.space == Space::in_constant ? Space::in_global : test.space;
  const std::string title =
      fmt::format("// {} {}\n", test.store ? "store" : "load", space_name(space));
  const std::size_t start = frames_cl.find(title) + title.size();
  return std::string(frames_cl.substr(start, frames_cl.find("\n}\n", start) + 3 - start));
}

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

Probe::Probe(std::span<const Case> cases, const DeviceInfo& device) {
  std::vector<std::string> bodies;
  for (const Case& test : cases) {
    const std::string body = test.store ? store_body(test) : load_body(test);
    const auto known = std::find(bodies.begin(), bodies.end(), body);
    selectors[test.name()] = static_cast<unsigned>(known - bodies.begin());
    if (known == bodies.end()) bodies.push_back(body);
  }
  const Case& test = cases.front();
  source = frame_of(test);
  const bool copies_halves = device.fp16 && source.find("CELL") != std::string::npos;
  replace_all(
      source, "ARGUMENTS",
      fmt::format("SPACE const SOURCE* input, global {}* output, uint which, uint items,\n"
                  "    uint shift, uint pitch, uint stride, uint repeats, float factor, float term",
                  name_of(test.output())));
  replace_all(source, "SPACE", test.space == Space::in_constant ? "constant" : "global");
  replace_all(source, "SOURCE", name_of(test.input()));
  replace_all(source, "CELL", copies_halves ? "half" : "uchar");
  replace_all(source, "PER_HALF * ", copies_halves ? "" : "2 * ");
  replace_all(
      source, "BODY;",
      bodies.size() == 1 ? bodies[0] : std::string(trim(indented(switch_text("which", bodies)))));
  source.insert(0, preamble(test.input() == ScalarType::float64) +
                       (copies_halves ? enable_extension("cl_khr_fp16") : ""));
  if (test.shape == KernelShape::tiny) return;
  // A local store needs 64 bytes for each work-item, and a little more.
  const auto limit =
      std::min<std::size_t>({64, device.max_work_group_size, device.max_work_item_sizes.at(0),
                             device.local_memory_bytes / 128});
  group_size = std::bit_floor(std::max<std::size_t>(limit, 1));
}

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
