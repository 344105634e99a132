#include "driver/suites/half/cases.hpp"

#include "core/base/text.hpp"
#include "core/runtime/specialise.hpp"
#include "driver/switch_text.hpp"
#include "frames.cl.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace clproof::driver::half {
namespace {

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

}  // namespace clproof::driver::half
