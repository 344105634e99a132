#include "options/csv/csv_parser.hpp"

#include "core/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace clproof::options {
namespace {

constexpr unsigned char lenient = CSV_REPALL_NL | CSV_EMPTY_IS_NULL;
constexpr std::string_view open_quote =
    "opens a quote that is never closed; close it, or double it";
constexpr std::string_view too_long =
    "is over 1 MiB long, which is the limit; look for a quote that is never closed";

// The top bit of each of eight bytes that is `wanted`, with the first byte lowest.
std::uint64_t bytes_equal_to(char wanted, const char* bytes) {
  constexpr std::uint64_t ones = 0x0101010101010101;
  constexpr std::uint64_t low_bits = 0x7f * ones;
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof(word));
  if constexpr (std::endian::native == std::endian::big) word = __builtin_bswap64(word);
  word ^= ones * static_cast<unsigned char>(wanted);
  return ~(((word & low_bits) + low_bits) | word | low_bits);
}

}  // namespace

CsvParser::CsvParser(char delimiter, std::uint64_t first_line)
    : delimiter_(delimiter), line_(first_line) {
  csv_init(&state_, lenient);
  csv_set_delim(&state_, static_cast<unsigned char>(delimiter));
  csv_set_blk_size(&state_, std::size_t{1} << 16U);
  csv_set_space_func(&state_, [](unsigned char /*byte*/) { return 0; });  // Cells keep spaces.
}

CsvParser::~CsvParser() { csv_free(&state_); }

void CsvParser::feed(std::string_view bytes) {
  const std::uint64_t line_before = line_;
  fed_on_this_line_ += bytes.size();
  const bool unquoted = bytes.find('"') == std::string::npos;
  const bool unix_lines = bytes.find('\r') == std::string::npos;
  while (!bytes.empty()) {
    const std::string_view line = bytes.substr(0, std::min(bytes.find('\n'), bytes.size() - 1) + 1);
    bytes.remove_prefix(line.size());
    const std::string_view cells = line.substr(0, line.size() - (line.ends_with("\r\n") ? 2 : 1));
    // libcsv makes a call for each byte, which a whole line with no quotes can do without.
    if (between_lines_ && line.ends_with('\n') && !cells.empty() &&
        (unquoted || cells.find('"') == std::string::npos) &&
        (unix_lines || cells.find('\r') == std::string::npos)) {
      split_plain(cells);
      continue;
    }
    between_lines_ = false;
    parse(line);
    if (line.ends_with('\n') && !between_lines_) continue_record();
  }
  if (line_ != line_before) fed_on_this_line_ = 0;
  if (fed_on_this_line_ > longest_line) fail(too_long);
}

void CsvParser::finish() {
  csv_set_opts(&state_, CSV_STRICT | CSV_STRICT_FINI);
  if (csv_fini(&state_, on_cell, on_end, this) != 0) fail(open_quote);
}

void CsvParser::reserve(std::size_t bytes, std::size_t records) {
  constexpr std::size_t usual_cell_bytes = 4;
  block_.text_.reserve(block_.text_.size() + bytes);
  block_.bounds_.reserve(block_.bounds_.size() + bytes / usual_cell_bytes);
  block_.extents_.reserve(block_.size() + records);
}

bool CsvParser::has(std::size_t records, std::size_t bytes) const {
  return block_.size() >= records || (block_.size() > 0 && block_.text_.size() >= bytes);
}

CsvBlock CsvParser::take() {
  CsvBlock rest;
  const std::uint32_t start = block_.bounds_[first_cell_];
  rest.text_.append(block_.text_, start);
  for (std::size_t cell = first_cell_ + 1; cell < block_.bounds_.size(); ++cell) {
    rest.bounds_.push_back(block_.bounds_[cell] - start);
  }
  first_cell_ = 0;
  return std::exchange(block_, std::move(rest));
}

void CsvParser::parse(std::string_view bytes) {
  quotes_ += std::count(bytes.begin(), bytes.end(), '"');
  if (csv_parse(&state_, bytes.data(), bytes.size(), on_cell, on_end, this) == bytes.size()) return;
  fail(csv_error(&state_) == CSV_EPARSE ? open_quote : csv_strerror(csv_error(&state_)));
}

// libcsv lets a stray quote run on to any later one, which would swallow the rows between. So a
// line whose quotes are paired ends here, and a record that does go on must be well formed.
void CsvParser::continue_record() {
  if (quotes_ % 2 == 0 && csv_get_opts(&state_) == lenient) {
    closing_ = true;
    parse("\"\n");
    closing_ = false;
  } else {
    csv_set_opts(&state_, lenient | CSV_STRICT);
  }
}

void CsvParser::split_plain(std::string_view line) {
  std::string& text = block_.text_;
  const std::size_t start = text.size();
  text.append(line) += ',';
  // A word at a time, which beats a search when cells are as short as numbers are.
  std::size_t at = 0;
  const auto end_cell = [&](std::size_t place) {
    text[start + place] = ',';
    block_.bounds_.push_back(static_cast<std::uint32_t>(start + place + 1));
  };
  for (; at + sizeof(std::uint64_t) <= line.size(); at += sizeof(std::uint64_t)) {
    for (std::uint64_t found = bytes_equal_to(delimiter_, &line[at]); found != 0;
         found &= found - 1)
      end_cell(at + std::countr_zero(found) / 8);
  }
  for (; at < line.size(); ++at) {
    if (line[at] == delimiter_) end_cell(at);
  }
  end_cell(line.size());
  end('\n');
}

void CsvParser::on_cell(void* text, std::size_t size, void* self) {
  static_cast<CsvParser*>(self)->add_cell({static_cast<const char*>(text), size});
}

void CsvParser::add_cell(std::string_view text) {
  if (closing_) text = trim(text);
  inner_lines_ += std::count(text.begin(), text.end(), '\n');
  block_.text_.append(text) += ',';
  block_.bounds_.push_back(static_cast<std::uint32_t>(block_.text_.size()));
  if (block_.bounds_.size() - first_cell_ == most_columns + 2) fail_too_wide();
}

void CsvParser::on_end(int terminator, void* self) {
  static_cast<CsvParser*>(self)->end(terminator);
}

void CsvParser::end(int terminator) {
  const auto cells = static_cast<std::uint32_t>(block_.bounds_.size() - 1 - first_cell_);
  if (cells > most_columns) fail_too_wide();
  if (block_.text_.size() - block_.bounds_[first_cell_] > longest_line + 1) fail(too_long);
  block_.extents_.push_back({first_cell_, cells, line_});
  const bool ends_crlf = cells == 0 && terminator == '\n' && last_terminator_ == '\r';
  last_terminator_ = terminator;
  if (std::exchange(quotes_, 0) > 0) csv_set_opts(&state_, lenient);
  between_lines_ = terminator == '\n';
  line_ += std::exchange(inner_lines_, 0) + (ends_crlf ? 0 : 1);

  const CsvBlock::Record record = block_[block_.size() - 1];
  for (std::size_t cell = 0; cell < cells; ++cell) {
    if (trim(record[cell]).empty()) continue;
    first_cell_ += cells;
    return;
  }
  block_.extents_.pop_back();
  block_.text_.resize(block_.bounds_[first_cell_]);
  block_.bounds_.resize(first_cell_ + 1);
}

void CsvParser::fail_too_wide() {
  fail(fmt::format("has over {} columns, which is the limit", most_columns));
}

void CsvParser::fail(std::string_view cause) {
  if (fault_.empty()) fault_ = fmt::format("line {} {}", line_, cause);
}

}  // namespace clproof::options
