#include "core/formats/toml_file.hpp"

#include <clproof/error.hpp>
#include "core/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clproof {
namespace {

constexpr std::size_t most_key_parts = 32;

// The parts of the dotted key at the start of `text`, if that could be one.
std::size_t key_parts(std::string_view text) {
  constexpr std::string_view not_in_keys = "[]{},=#;(";
  std::size_t parts = 1;
  char quote_mark = 0;
  bool has_name = false;
  for (std::size_t at = 0; at < text.size() && text[at] != '\n'; ++at) {
    const char c = text[at];
    if (quote_mark != 0) {
      if (c == quote_mark) quote_mark = 0;
      if (c == '\\' && quote_mark == '"') ++at;
    } else if (c == '"' || c == '\'') {
      if (std::exchange(has_name, true)) break;
      quote_mark = c;
    } else if (c == '.' && std::exchange(has_name, false)) {
      ++parts;
    } else if (c == '.' || not_in_keys.find(c) != std::string_view::npos) {
      break;
    } else {
      has_name |= c != ' ' && c != '\t';
    }
  }
  return parts;
}

// The parser recurses once for each part of a dotted key, and has no limit of its own.
void require_shallow_keys(std::string_view text) {
  constexpr std::string_view before_keys = "\n[{,";
  for (std::size_t start = 0; start < text.size(); ++start) {
    if (start > 0 && before_keys.find(text[start - 1]) == std::string_view::npos) continue;
    if (key_parts(text.substr(start)) <= most_key_parts) continue;
    const std::string_view before = text.substr(0, start);
    throw InputError(fmt::format("line {} has a key of over {} parts, joined by dots",
                                 1 + std::count(before.begin(), before.end(), '\n'),
                                 most_key_parts));
  }
}

}  // namespace

toml::table parse_toml(std::string_view text) {
  require_shallow_keys(text);
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("line {} is not TOML: {}", error.source().begin.line,
                                 printable(error.description())));
  }
}

}  // namespace clproof
