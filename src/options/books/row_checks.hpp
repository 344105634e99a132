#pragma once

#include "options/books/row_reader.hpp"
#include "options/books/schema.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace clproof::options {

class CellReader;

/// A sign that a book, though it can be valued, means something else.
struct RowCheck {
  /// No run of suspect rows is enough for a warning; it takes most of the book.
  static constexpr std::size_t most_rows = std::numeric_limits<std::size_t>::max();

  /// If it is set, `suspect` sees every row in which this column, or its ratio to `divisor`, is out
  /// of the range. If not, `suspect` sees a sample of the rows.
  std::vector<double> OptionTable::*column = nullptr;
  std::vector<double> OptionTable::*divisor = nullptr;
  double low = 0;
  double high = 0;
  std::function<bool(CellReader&)> suspect;
  /// For a suspect row: what is odd, its likely cause and its flag.
  std::function<std::string(CellReader&)> message;
  /// By how many the suspect rows must outnumber the others, in some stretch of the book.
  std::size_t run = 1;
};

/// The checks that apply to a book. `rows` are its first ones.
std::vector<RowCheck> row_checks_for(const Schema& schema, const CsvBlock& rows);

}  // namespace clproof::options
