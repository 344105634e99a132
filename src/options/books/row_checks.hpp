#pragma once

#include "options/books/row_reader.hpp"
#include "options/books/schema.hpp"

#include <cstddef>
#include <functional>
#include <limits>
#include <string>
#include <vector>

namespace clproof::options {

class CellReader;

/// Looks for a sign that a book, though it can be valued, has been misread.
struct RowCheck {
  /// As `min_run`: warn only if most of the book's rows are suspect.
  static constexpr std::size_t majority = std::numeric_limits<std::size_t>::max();

  /// The usual values of a column, or of its ratio to `divisor`.
  struct Range {
    std::vector<double> OptionTable::*column = nullptr;
    double low = 0;
    double high = 0;
    std::vector<double> OptionTable::*divisor = nullptr;
  };

  std::function<bool(CellReader&)> suspect;
  /// Says what is odd about a suspect row, its likely cause and the flag to give.
  std::function<std::string(CellReader&)> message;
  /// By how many the suspect rows must outnumber the others, in some stretch of the book.
  std::size_t min_run = 1;
  /// With a range, `suspect` sees every row outside it. Without, it sees a sample of the rows.
  Range range;
};

/// The checks that apply to a book. `rows` are its first ones.
std::vector<RowCheck> row_checks_for(const Schema& schema, const CsvBlock& rows);

}  // namespace clproof::options
