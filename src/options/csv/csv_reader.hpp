#pragma once

#include "core/base/input_file.hpp"
#include "options/csv/csv_block.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace clproof::options {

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

}  // namespace clproof::options
