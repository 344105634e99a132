#include "options/csv/csv.hpp"

#include "core/base/multiversion.hpp"
#include "core/base/text.hpp"
#include "options/csv/numbers.hpp"

#include <fmt/compile.h>

#include <array>
#include <charconv>
#include <cmath>

namespace clproof::options {
namespace {

// Sums, not branches, so that loops over bytes are vectorised.
std::uint8_t one_if(bool condition) { return condition ? 1 : 0; }

std::uint8_t may_start_formula(char c) {
  return static_cast<std::uint8_t>(one_if(static_cast<unsigned char>(c) <= ' ') + one_if(c == '+') +
                                   one_if(c == '-') + one_if(c == '=') + one_if(c == '@'));
}

bool is_formula(std::string_view text) {
  if (text.empty() || may_start_formula(text.front()) == 0) return false;
  const std::string_view core = trim(text);
  if (core.empty() || core == "-") return false;
  if (core.front() == '+' || core.front() == '-') return !looks_like_number(core);
  return core.front() == '=' || core.front() == '@';
}

// Semicolons and tabs count too, or a spreadsheet that splits on them could expose a formula.
CLPROOF_ALSO_WITH("avx2") std::size_t count_needing_quotes(std::string_view text) {
  std::size_t count = 0;
  // Each run's count fits a byte, which gives a vector the most lanes.
  for (std::size_t start = 0; start < text.size(); start += 240) {
    std::uint8_t in_run = 0;
    for (const char c : text.substr(start, 240)) {
      in_run += static_cast<std::uint8_t>(one_if(c == ',') + one_if(c == '"') + one_if(c == '\n') +
                                          one_if(c == '\r') + one_if(c == ';') + one_if(c == '\t'));
    }
    count += in_run;
  }
  return count;
}

CLPROOF_ALSO_WITH("avx2") bool may_hold_formula(std::string_view text) {
  std::uint8_t suspect = text.empty() ? 0 : may_start_formula(text[0]);
  for (std::size_t at = 1; at < text.size(); ++at)
    suspect |= static_cast<std::uint8_t>(one_if(text[at - 1] == ',') & may_start_formula(text[at]));
  return suspect != 0;
}

}  // namespace

void append_cell(std::string& line, std::string_view text) {
  const bool quoted = count_needing_quotes(text) > 0;
  if (quoted) line += '"';
  if (is_formula(text)) line += '\'';
  if (!quoted) {
    line += text;
    return;
  }
  for (const char c : text) line.append(c == '"' ? 2 : 1, c);
  line += '"';
}

bool is_plain(const CsvBlock::Record& record) {
  if (count_needing_quotes(record.joined()) != record.size()) return false;
  for (std::size_t cell = 0; cell < record.size(); ++cell) {
    if (is_formula(record[cell])) return false;
  }
  return true;
}

bool is_surely_plain(const CsvBlock& block) {
  const std::string_view text = block.joined();
  return !may_hold_formula(text) && count_needing_quotes(text) == block.cells();
}

void append_number(std::string& line, double value) {
  if (std::isnan(value)) return;
  std::array<char, 32> digits{};
  // fmt is quicker, and in this range it gives the same text.
  const char* end = std::abs(value) >= 1e-3 && std::abs(value) < 1e5
                        ? fmt::format_to(digits.data(), FMT_COMPILE("{}"), value)
                        : std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr;
  line.append(digits.data(), end - digits.data());
}

}  // namespace clproof::options
