#pragma once

#include "options/books/row_reader.hpp"

#include <cstdint>

namespace clproof::options {

/// Whether part of a book has rows under a second header, which the first does not describe.
struct OtherHeader {
  /// The lines of the first such header and of the last sound row, or 0.
  std::uint64_t line = 0;
  std::uint64_t last_row = 0;

  /// Adds the part that follows. Throws InputError if it has such rows.
  void add(const OtherHeader& next);
};

/// Drops a block's headings and footers, with a note, and reads the rest.
Rows read_without_remarks(const Schema& schema, CsvBlock& records, OtherHeader& other_header);

}  // namespace clproof::options
