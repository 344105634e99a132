#include "core/formats/toml_file.hpp"

#include <clproof/error.hpp>
#include "core/base/text.hpp"

#include <fmt/core.h>
#include <regex.h>

#include <algorithm>
#include <new>
#include <string>

namespace clproof {
namespace {

// The parser limits the nesting of values, but a key with enough dots overflows its stack.
void require_short_keys(const std::string& text) {
  // A dot and then a bare or quoted name, 32 times. std::regex would overflow the stack too.
  constexpr const char* long_key =
      "(\\.[ \t]*([[:alnum:]_-]+|\"([^\"\\]|\\\\.)*\"|'[^']*')[ \t]*){32}";
  regex_t pattern;
  if (regcomp(&pattern, long_key, REG_EXTENDED | REG_NEWLINE) != 0) throw std::bad_alloc();
  regmatch_t match{};
  const bool found = regexec(&pattern, text.c_str(), 1, &match, 0) == 0;
  regfree(&pattern);
  if (!found) return;
  throw InputError(fmt::format("line {} has a key of over 32 parts, joined by dots",
                               1 + std::count(text.begin(), text.begin() + match.rm_so, '\n')));
}

}  // namespace

toml::table parse_toml(std::string_view text) {
  require_short_keys(std::string(text));
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("line {} is not TOML: {}", error.source().begin.line,
                                 printable(error.description())));
  }
}

}  // namespace clproof
