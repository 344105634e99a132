#include "checks/half/source.hpp"

#include "frames.cl.hpp"
#include "runtime/specialise.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace clproof::half {
namespace {

std::string_view type_of(Element element) {
  constexpr std::array names{"ushort", "float", "double"};
  return names.at(static_cast<std::size_t>(element));
}

std::string width_of(const Case& test) { return test.width == 1 ? "" : std::to_string(test.width); }

std::string load_body(const Case& test) {
  std::string value = fmt::format("{}(from, in)", test.function());
  if (test.shape == Shape::arithmetic) value += " * factor + term";
  const std::string place = test.invariant() ? "to * repeats + k" : "to";
  const std::string write = test.width == 1
                                ? fmt::format("out[{}] = {};", place, value)
                                : fmt::format("vstore{}({}, {}, out);", test.width, value, place);
  return test.invariant() ? "for (uint k = 0; k < repeats; ++k) " + write : write;
}

std::string store_body(const Case& test) {
  std::string value = test.width == 1 ? "in[from]" : fmt::format("vload{}(from, in)", test.width);
  if (test.shape == Shape::round_trip) {
    const Case load{.aligned = test.aligned, .width = test.width};
    value = load.function() + "(from, (global const half*)in)";
  } else if (test.shape == Shape::arithmetic) {
    // From a double this rounds twice, and a compiler must not fold the two into one.
    value = test.source == Element::float64
                ? fmt::format("convert_float{}({} * (double)factor)", width_of(test), value)
                : value + " * factor + term";
  }
  if (!test.invariant()) return fmt::format("{}({}, to, out);", test.function(), value);
  return fmt::format(
      "{{ const {}{} value = {}; for (uint k = 0; k < repeats; ++k) {}(value, to + k * stride, "
      "out); }}",
      type_of(test.source), width_of(test), value, test.function());
}

// The one frame that is needed, so that a reproducer's kernel is short.
std::string frame_of(const Case& test) {
  const Space space = test.space == Space::constant ? Space::global : test.space;
  const std::string title =
      fmt::format("// {} {}\n", test.store ? "store" : "load", name_of(space));
  const std::size_t start = frames_cl.find(title) + title.size();
  return std::string(frames_cl.substr(start, frames_cl.find("\n}\n", start) + 3 - start));
}

}  // namespace

std::string batch_of(const Case& test) {
  if (test.shape == Shape::exhaustive) {
    return fmt::format("half sweep {}", static_cast<int>(test.rounding));
  }
  // Tiny launches have their own work-group size, for which some drivers compile again.
  return fmt::format("half {} {} {}{}", test.store ? "store" : "load", name_of(test.space),
                     type_of(test.input()), test.shape == Shape::tiny ? " tiny" : "");
}

Source source_of(std::span<const Case> cases, std::size_t group_size) {
  Source source;
  std::vector<std::string> bodies;
  std::string choices;
  for (const Case& test : cases) {
    const std::string body = test.store ? store_body(test) : load_body(test);
    const auto known = std::find(bodies.begin(), bodies.end(), body);
    source.selectors.push_back(static_cast<unsigned>(known - bodies.begin()));
    if (known != bodies.end()) continue;
    choices += fmt::format("  case {}: {} break; \\\n", bodies.size(), body);
    bodies.push_back(body);
  }
  const Case& test = cases.front();
  source.text =
      preamble(test.input() == Element::float64) +
      fmt::format(
          "#define IN {}\n#define OUT {}\n#define SPACE {}\n#define GROUP {}\n#define GUARD {}\n"
          "#define ARGUMENTS SPACE const IN *input, global OUT *output, uint which, uint items, "
          "\\\n"
          "  uint shift, uint pitch, uint stride, uint repeats, float factor, float term\n"
          "#define BODY switch (which) {{ \\\n{}}}\n\n{}",
          type_of(test.input()), type_of(test.output()),
          test.space == Space::constant ? "constant" : "global", group_size, guard, choices,
          frame_of(test));
  return source;
}

}  // namespace clproof::half
