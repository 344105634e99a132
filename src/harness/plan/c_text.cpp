#include "harness/plan/c_text.hpp"

#include <fmt/core.h>

#include <array>

namespace clproof {

// Octal escapes cannot run on into the next character as hex ones do.
std::string c_string(std::string_view text) {
  std::string literal = "\"";
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\n') {
      literal += at + 1 < text.size() ? "\\n\"\n\"" : "\\n";
    } else if (c >= ' ' && c <= '~') {
      const bool trigraph = c == '?' && at > 0 && text[at - 1] == '?';
      if (c == '"' || c == '\\' || trigraph) literal += '\\';
      literal += c;
    } else {
      literal += fmt::format("\\{:03o}", static_cast<unsigned char>(c));
    }
  }
  return literal + '"';
}

std::string bits_type_of(ScalarType type) {
  constexpr std::array names{"cl_uchar", "cl_ushort", "cl_uint", "cl_ulong"};
  return names.at(std::countr_zero(size_of(type)));
}

std::string bits_list(std::span<const std::byte> elements, ScalarType type) {
  const std::size_t each_line = 88 / (4 + 2 * size_of(type));
  const std::size_t count = elements.size() / size_of(type);
  std::string list;
  for (std::size_t index = 0; index < count; ++index) {
    if (index > 0) list += ',';
    if (count > 4 && index % each_line == 0) list += "\n   ";
    list += fmt::format("{}{:#0{}x}", list.empty() ? "" : " ",
                        bits_at(elements.data(), index, type), 2 + 2 * size_of(type));
  }
  return '{' + list + '}';
}

}  // namespace clproof
