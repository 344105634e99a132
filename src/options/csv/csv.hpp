#pragma once

#include "core/base/input_file.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace clproof::options {

/// Consecutive records of a CSV file, without the blank ones.
class CsvBlock {
 public:
  class Record {
   public:
    std::size_t size() const { return size_; }
    /// A cell past the end is empty.
    std::string_view operator[](std::size_t cell) const {
      if (cell >= size_) return {};
      return {text_ + bounds_[cell], bounds_[cell + 1] - bounds_[cell] - 1};
    }
    /// All the cells, each followed by a comma, and none quoted.
    std::string_view joined() const { return {text_ + bounds_[0], bounds_[size_] - bounds_[0]}; }
    /// The line on which the record starts, counted from 1.
    std::uint64_t line() const { return line_; }

   private:
    friend class CsvBlock;
    const char* text_ = nullptr;
    const std::uint32_t* bounds_ = nullptr;
    std::size_t size_ = 0;
    std::uint64_t line_ = 0;
  };

  std::size_t size() const { return extents_.size(); }
  std::size_t cells() const { return bounds_.size() - 1; }
  /// Every record's `joined` text.
  std::string_view joined() const { return text_; }

  Record operator[](std::size_t index) const {
    const Extent& extent = extents_[index];
    Record record;
    record.text_ = text_.data();
    record.bounds_ = &bounds_[extent.first_cell];
    record.size_ = extent.cells;
    record.line_ = extent.line;
    return record;
  }

  /// Drops the records for whose index `unwanted` is true. `cells` and `joined` still count them.
  template <class Predicate>
  void drop_records(const Predicate& unwanted) {
    std::size_t kept = 0;
    for (std::size_t index = 0; index < size(); ++index) {
      if (!unwanted(index)) extents_[kept++] = extents_[index];
    }
    extents_.resize(kept);
  }

  void reserve(std::size_t bytes, std::size_t records) {
    constexpr std::size_t usual_cell_bytes = 4;
    text_.reserve(bytes);
    bounds_.reserve(bytes / usual_cell_bytes);
    extents_.reserve(records);
  }

 private:
  friend class CsvParser;
  struct Extent {
    std::uint32_t first_cell;
    std::uint32_t cells;
    std::uint64_t line;
  };

  void pop_back() {
    bounds_.resize(extents_.back().first_cell + 1);
    text_.resize(bounds_.back());
    extents_.pop_back();
  }

  std::string text_;
  /// Where each cell starts in the text, then where the last one ends.
  std::vector<std::uint32_t> bounds_{0};
  std::vector<Extent> extents_;
};

inline constexpr std::size_t max_record_bytes = std::size_t{1} << 20U;
inline constexpr std::size_t max_columns = 10'000;

/// Reads CSV in bounded memory. Exceeding a limit, or leaving a quote open, throws InputError.
class CsvReader {
 public:
  /// Parses a block, which may be empty. Call it once, on any thread.
  using DeferredBlock = std::function<CsvBlock()>;

  /// Reads `start`, then the rest of `file`.
  CsvReader(std::string start, InputFile& file, char delimiter);

  /// Reads until it has `records` records, or `bytes` of them. The block is empty only at the end.
  CsvBlock next(std::size_t records, std::size_t bytes = max_record_bytes);
  /// Like `next`, but leaves the parsing to the caller wherever each line is one record. Returns
  /// null at the end.
  DeferredBlock next_deferred(std::size_t records);

  std::uint64_t bytes_read() const { return bytes_read_; }
  bool ended() const { return at_end_of_file_ && pending_.empty(); }

  /// The first records of `start`, as far as they parse with `delimiter`.
  static CsvBlock preview(std::string_view start, char delimiter, std::size_t records);

 private:
  void read_more();
  std::string_view take(std::size_t bytes);

  char delimiter_;
  InputFile& file_;
  std::shared_ptr<const void> buffer_;
  /// The unparsed part of the buffer. It starts a record, on line `line_`.
  std::string_view pending_;
  std::uint64_t line_ = 1;
  std::uint64_t bytes_read_ = 0;
  bool at_end_of_file_ = false;
};

/// Appends text as one cell, quoted if need be. What a spreadsheet would run as a formula gets a
/// leading apostrophe.
void append_cell(std::string& line, std::string_view text);

/// Whether `append_cell` would leave each of a record's cells as it is.
bool is_plain(const CsvBlock::Record& record);
/// A much quicker `is_plain` for a whole block. It may return false for a block that is plain.
bool is_surely_plain(const CsvBlock& block);

/// Appends the shortest text that reads back as exactly `value`; nothing for a NaN.
void append_number(std::string& line, double value);

}  // namespace clproof::options
