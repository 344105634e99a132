#pragma once

#include "options/books/markets.hpp"
#include "options/books/notices.hpp"
#include "options/books/record_layout.hpp"
#include "options/books/settings.hpp"
#include "options/books/titles.hpp"

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace clproof::options {

/// Where one field comes from. A constant also stands in for a column's empty cells.
struct FieldSource {
  std::optional<std::size_t> column;
  /// Another column that could have given the field.
  std::optional<std::size_t> rival;
  /// The constant as typed, and the flag or title that gave it.
  std::optional<std::string> text;
  std::string origin;
  /// The constant as read: a number, or a date or time.
  std::optional<double> constant;
  std::optional<TypedDate> date;
  std::optional<TypedTime> time;
  /// Empty while the first rows leave them open; a later cell that needs one is then a bad row.
  std::optional<Unit> unit = Unit::fraction;
  std::optional<DecimalMark> decimal_mark;
  double scale = 1;
  /// Whether a flag, the header or the layout gave the unit, and it was not merely assumed.
  bool unit_is_stated = false;
  /// No result needs it, so it can neither spoil a row nor have the book refused.
  bool advisory = false;
  /// Why the column was taken, then each thing that was settled about it, with its ground.
  std::vector<std::string> reasons;

  bool exists() const { return column || text; }
};

/// All that is settled from the start of a book, before its rows are read.
struct Schema {
  RecordLayout layout;
  BookSettings settings;
  PerField<FieldSource> sources;
  Market market;
  Titles titles;
  /// The likeliest, for the file as a whole.
  DecimalMark decimal_mark = DecimalMark::point;
  std::optional<DateOrder> date_order;
  /// Only ever where dates are advisory.
  bool date_order_is_guessed = false;
  /// Whether a valuation date at 00:00 is at that time, and not a plain date.
  bool midnight_is_real = false;
  /// Whether quotes are in units of the underlying.
  bool premium_in_coin = false;
  /// Whether the vols are a feed's, which marks a missing one with 0 or less.
  bool vols_are_quoted = false;
  /// A record with fewer cells has lost one, and the rest may have shifted.
  std::size_t fewest_cells = 0;
  /// Whether empty cells past the header's are harmless, and no sign of a split cell.
  bool allows_padding = false;
  Notices notices;

  /// Whether results rest on the field.
  bool has(Field field) const { return knows(field) && !sources[field].advisory; }
  bool knows(Field field) const { return sources[field].exists(); }
  bool reads(std::size_t column) const;
  bool typed() const { return has(Field::type) || has(Field::symbol); }
  bool names_underlyings() const {
    return knows(Field::underlying) || knows(Field::root) || knows(Field::symbol);
  }
  /// Whether it has dates beside its span of time to expiry.
  bool can_check_span() const {
    return !has(Field::date) && knows(Field::date) && !date_order_is_guessed &&
           (knows(Field::expiry) || has(Field::symbol));
  }
  /// The header of a field's column, for a message.
  std::string quoted_header(Field field) const;
  /// Such as "the Deribit layout".
  std::string vendor_name() const;
};

/// From a file's first records. Throws InputError, naming the flag that settles it, if an input is
/// missing or ambiguous.
Schema infer_schema(const CsvBlock& start, char delimiter, const BookSettings& settings);

}  // namespace clproof::options
