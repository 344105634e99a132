#pragma once

#include "books/record_layout.hpp"
#include "books/settings.hpp"

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clproof {

/// The cells of one column in the rows of `start`, but for missing values.
std::vector<std::string_view> sample_of(const RecordLayout& record_layout, const CsvBlock& start,
                                        std::size_t column);

/// What a book's columns may mean, by their headers and their first cells.
class HeaderColumns {
 public:
  HeaderColumns(const RecordLayout& record_layout, const CsvBlock& start,
                const BookSettings& settings)
      : shape_(record_layout), start_(start), settings_(settings) {}

  /// Nothing for a column that --column names.
  std::optional<HeaderMatch> match(std::size_t column) const;

  /// What a column holds can overrule its header: "Underlying" is often a ticker.
  bool plausible(Field field, std::size_t column) const;

  /// The columns that may hold a field, best first. Throws InputError if --column names none.
  std::vector<std::size_t> candidates_for(Field field) const;

  /// The whole header, for a message.
  std::string quoted_header() const;

 private:
  bool chosen_for(Field field, std::size_t column) const;
  bool has_other(Field field, std::size_t than) const;
  bool has_header(std::string_view normalised) const;
  bool is_volume(std::size_t column) const;

  const RecordLayout& shape_;
  const CsvBlock& start_;
  const BookSettings& settings_;
};

}  // namespace clproof
