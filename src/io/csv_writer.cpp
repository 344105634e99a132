#include "io/csv_writer.hpp"

#include "base/text.hpp"
#include "io/typed_number.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace clproof {
namespace {

bool is_formula(std::string_view text) {
  if (text.empty() || (text.front() >= '0' && text.front() != '=' && text.front() != '@')) {
    return false;
  }
  const std::string_view core = trim(text);
  if (core.empty() || core == "-") return false;
  if (core.front() == '+' || core.front() == '-') return !looks_like_number(core);
  return core.front() == '=' || core.front() == '@';
}

// Semicolons and tabs too, so that a spreadsheet which splits on those cannot free a formula.
constexpr auto needs_quotes = [] {
  std::array<bool, 256> table{};
  for (const unsigned char c : std::string_view(",\"\n\r;\t")) table[c] = true;
  return table;
}();

}  // namespace

void append_cell(std::string& line, std::string_view text) {
  const bool quoted =
      std::any_of(text.begin(), text.end(), [](unsigned char c) { return needs_quotes[c]; });
  if (quoted) line += '"';
  if (is_formula(text)) line += '\'';
  if (!quoted) {
    line += text;
    return;
  }
  for (const char c : text) line.append(c == '"' ? 2 : 1, c);
  line += '"';
}

void append_number(std::string& line, double value) {
  if (std::isnan(value)) return;
  std::array<char, 32> digits{};
  const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr;
  line.append(digits.data(), end - digits.data());
}

}  // namespace clproof
