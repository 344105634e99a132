#pragma once

#include "base/input_file.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace clproof {

/// Some consecutive records of a CSV file, without the blank ones.
class CsvBlock {
 public:
  class Record {
   public:
    std::size_t size() const { return size_; }
    /// Empty past the end.
    std::string_view operator[](std::size_t cell) const {
      if (cell >= size_) return {};
      return {text_ + bounds_[cell], bounds_[cell + 1] - bounds_[cell]};
    }
    /// Where the record starts, from 1.
    std::uint64_t line() const { return line_; }

   private:
    friend class CsvBlock;
    const char* text_ = nullptr;
    const std::uint32_t* bounds_ = nullptr;
    std::size_t size_ = 0;
    std::uint64_t line_ = 0;
  };

  std::size_t size() const { return extents_.size(); }
  Record operator[](std::size_t index) const;
  std::size_t text_bytes() const { return text_.size(); }

 private:
  friend class CsvReader;
  struct Extent {
    std::uint32_t first_cell;
    std::uint32_t cells;
    std::uint64_t line;
  };

  std::string text_;
  std::vector<std::uint32_t> bounds_{0};
  std::vector<Extent> extents_;
};

/// Reads CSV in bounded memory. Passing a limit, or leaving a quote open, throws InputError.
class CsvReader {
 public:
  static constexpr std::size_t longest_line = std::size_t{1} << 20U;
  static constexpr std::size_t most_columns = 10'000;

  /// Reads `start`, then the rest of `file`.
  CsvReader(std::string start, InputFile& file, char delimiter);
  CsvReader(const CsvReader&) = delete;
  CsvReader& operator=(const CsvReader&) = delete;
  ~CsvReader();

  /// About `records` more records, or a megabyte of them. Empty only at the end.
  CsvBlock next(std::size_t records);
  std::uint64_t bytes_read() const;
  bool ended() const { return ended_; }

  /// The first records of `start`, as far as they parse with `delimiter`.
  static CsvBlock preview(std::string_view start, char delimiter, std::size_t records);

 private:
  class Parser;
  std::unique_ptr<Parser> parser_;
  InputFile& file_;
  std::string pending_;
  std::size_t position_ = 0;
  bool ended_ = false;
};

}  // namespace clproof
