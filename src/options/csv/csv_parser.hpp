#pragma once

#include "options/csv/csv_block.hpp"

#include <csv.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace clproof::options {

/// Turns CSV text, fed in pieces of any size, into blocks of records.
class CsvParser {
 public:
  static constexpr std::size_t longest_line = std::size_t{1} << 20U;
  static constexpr std::size_t most_columns = 10'000;

  explicit CsvParser(char delimiter, std::uint64_t first_line = 1);
  CsvParser(const CsvParser&) = delete;
  CsvParser& operator=(const CsvParser&) = delete;
  ~CsvParser();

  void feed(std::string_view bytes);
  void finish();
  /// Makes room for so many more bytes and records.
  void reserve(std::size_t bytes, std::size_t records);

  /// Whether it has so many complete records, or so many bytes of them.
  bool has(std::size_t records, std::size_t bytes = longest_line) const;
  /// The complete records; an unfinished one moves to the next block.
  CsvBlock take();

  /// Whether all that was fed has been taken, and the next byte starts a line.
  bool is_idle() const { return between_lines_ && block_.size() == 0; }
  /// While idle, passes over lines that another parser will read.
  void skip_lines(std::uint64_t count) { line_ += count; }
  std::uint64_t line() const { return line_; }

  /// The first limit that was passed or quote left open, with its line. It is recorded, not thrown,
  /// because exceptions must not cross libcsv.
  const std::string& fault() const { return fault_; }

 private:
  static void on_cell(void* text, std::size_t size, void* self);
  static void on_end(int terminator, void* self);
  void parse(std::string_view bytes);
  void continue_record();
  void split_plain(std::string_view line);
  void add_cell(std::string_view text);
  void end(int terminator);
  void fail_too_wide();
  void fail(std::string_view cause);

  char delimiter_;
  csv_parser state_{};
  bool between_lines_ = true;
  bool closing_ = false;
  std::ptrdiff_t quotes_ = 0;
  /// Line breaks within the cells of this record.
  std::uint64_t inner_lines_ = 0;
  CsvBlock block_;
  std::uint32_t first_cell_ = 0;
  std::uint64_t line_;
  std::uint64_t fed_on_this_line_ = 0;
  int last_terminator_ = 0;
  std::string fault_;
};

}  // namespace clproof::options
