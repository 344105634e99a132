#pragma once

#include "core/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clproof::driver {

/// A longer switch crashes Rusticl. That has a case of its own, and must not be charged to others.
inline constexpr std::size_t max_labels = 32;

inline std::string flat_switch(std::string_view selector, std::span<const std::string> bodies,
                               std::size_t first_label) {
  std::string cases;
  for (const std::string& body : bodies) {
    cases += body.ends_with('\n')
                 ? fmt::format("case {}: {{\n{}}} break;\n", first_label++, indented(body))
                 : fmt::format("case {}: {} break;\n", first_label++, body);
  }
  return fmt::format("switch ({}) {{\n{}}}\n", selector, indented(cases));
}

/// Lines of OpenCL C that run the body whose index is the uint `selector`. A body may end in a
/// newline, and then has lines of its own.
inline std::string switch_text(std::string_view selector, std::span<const std::string> bodies) {
  if (bodies.size() <= max_labels) return flat_switch(selector, bodies, 0);
  std::vector<std::string> parts;
  for (std::size_t first = 0; first < bodies.size(); first += max_labels)
    parts.push_back(flat_switch(
        selector, bodies.subspan(first, std::min(max_labels, bodies.size() - first)), first));
  return flat_switch(fmt::format("{} / {}", selector, max_labels), parts, 0);
}

}  // namespace clproof::driver
