#pragma once

#include "core/base/input_file.hpp"
#include "options/csv/csv_parser.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace clproof::options {

/// Reads CSV in bounded memory. Passing a limit, or leaving a quote open, throws InputError.
class CsvReader {
 public:
  /// Gives a block, which may be empty. Call it once, on any thread.
  using DeferredBlock = std::function<CsvBlock()>;

  /// Reads `start`, then the rest of `file`.
  CsvReader(std::string start, InputFile& file, char delimiter);

  /// About `records` more records, or `bytes` of them. Empty only at the end.
  CsvBlock next(std::size_t records, std::size_t bytes = CsvParser::longest_line);
  /// The same, but the parsing is left to the caller wherever each line is a record of its own.
  /// Null at the end.
  DeferredBlock next_deferred(std::size_t records);

  std::uint64_t bytes_read() const { return bytes_read_; }
  bool ended() const { return ended_; }

  /// The first records of `start`, as far as they parse with `delimiter`.
  static CsvBlock preview(std::string_view start, char delimiter, std::size_t records);

 private:
  /// Gives false at the end of the file.
  bool read_more();
  std::string_view take(std::size_t bytes);

  char delimiter_;
  CsvParser parser_;
  InputFile& file_;
  std::shared_ptr<const void> buffer_;
  /// What is left of the buffer.
  std::string_view pending_;
  std::uint64_t bytes_read_ = 0;
  bool ended_ = false;
};

}  // namespace clproof::options
