#pragma once

#include "options/books/record_layout.hpp"
#include "options/books/settings.hpp"

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clproof::options {

/// The cells of one column that hold a value.
std::vector<std::string_view> filled_cells(const RecordLayout& layout, const CsvBlock& rows,
                                           std::size_t column);

bool has_empty_cells(const RecordLayout& layout, const CsvBlock& rows, std::size_t column);

/// Whether clproof itself wrote the column, when it made this book from another.
bool is_clproof_result(const RecordLayout& layout, const CsvBlock& rows, std::size_t column);

/// What a book's columns may mean, by their headers and their first cells.
class HeaderColumns {
 public:
  /// Throws InputError if --ignore names no column.
  HeaderColumns(const RecordLayout& layout, const CsvBlock& rows, const BookSettings& settings);

  /// Whether a flag or the vendor's layout has said that the column is not to be matched.
  bool is_excluded(std::size_t column) const;
  const std::optional<HeaderMatch>& match(std::size_t column) const { return matches_[column]; }

  /// What a column holds can overrule its header: "Underlying" is often a ticker.
  bool plausible(Field field, std::size_t column) const;

  /// The columns that may hold a field, best first. Throws InputError if --column names none.
  std::vector<std::size_t> candidates_for(Field field) const;

  /// The whole header, for a message.
  std::string quoted_header() const;

 private:
  std::optional<HeaderMatch> match_by_vendor(std::size_t column) const;
  std::optional<HeaderMatch> match_by_name(std::size_t column) const;
  bool has_name(std::size_t column, const std::optional<std::string>& header) const;
  bool has_other(Field field, std::size_t than) const;
  bool is_volume(std::size_t column) const;
  bool is_one_snapshot(std::size_t column) const;

  const RecordLayout& layout_;
  const CsvBlock& rows_;
  const BookSettings& settings_;
  /// Each column's normalised header.
  std::vector<std::string> names_;
  std::vector<std::optional<HeaderMatch>> matches_;
};

}  // namespace clproof::options
