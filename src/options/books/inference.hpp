#pragma once

#include "options/books/record_layout.hpp"
#include "options/books/schema.hpp"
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

// The steps of `infer_schema`. Each looks at a book's first rows. Where those are ambiguous or lack
// an input, it throws an InputError that names the flag to give.

/// Gives each field its column, flag or title.
void choose_sources(Schema& schema, const CsvBlock& rows);

/// Adds a notice for each flag and column that a user might expect to be read, but that is not.
void report_unused_inputs(Schema& schema, const HeaderColumns& columns, const CsvBlock& rows);

/// Finds the decimal mark, the date order, the market and the width of a row, and parses constants.
void infer_conventions(Schema& schema, const CsvBlock& rows, char delimiter);

/// Parses the values that flags and titles give. It needs the decimal mark and the market.
void parse_constants(Schema& schema);

/// Finds which columns are in percent, scaled or in coin.
void infer_units(Schema& schema, const CsvBlock& rows);

[[noreturn]] void refuse_decimal_mark(const std::string& number);
[[noreturn]] void refuse_date_order(const std::string& date);

}  // namespace clproof::options
