#pragma once

#include "options/books/record_layout.hpp"

#include <fmt/core.h>

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace clproof::options {

/// Messages for the user about a book, one line each.
struct Notices {
  /// Signs that results may be wrong. Each names its likely cause, and the flag that corrects it.
  std::vector<std::string> warnings;
  /// Choices that are probably right, but that the user might not expect.
  std::vector<std::string> notes;

  template <class... Args>
  void warn(fmt::format_string<Args...> format, Args&&... args) {
    warnings.push_back(fmt::format(format, std::forward<Args>(args)...));
  }
  template <class... Args>
  void note(fmt::format_string<Args...> format, Args&&... args) {
    notes.push_back(fmt::format(format, std::forward<Args>(args)...));
  }
};

/// Where one field comes from. A constant also stands in for a column's empty cells.
struct FieldSource {
  std::optional<std::size_t> column;
  /// Another column that could have given the field.
  std::optional<std::size_t> alternative;
  /// The constant as typed, and the flag or title that gave it.
  std::optional<std::string> text;
  std::string origin;
  /// The constant as read: a number, or a date or time.
  std::optional<double> constant;
  std::optional<DateTime> date;
  std::optional<ClockTime> time;
  /// These two are empty if the first rows do not decide them. A later cell that needs one is bad.
  std::optional<Unit> unit = Unit::fraction;
  std::optional<DecimalMark> decimal_mark;
  double scale = 1;
  /// Whether a flag, the header or the layout gave the unit, and it was not merely assumed.
  bool unit_is_stated = false;
  /// No result needs the field, so it can neither spoil a row nor have the book refused.
  bool informational = false;
  /// Why the column was taken, then each thing that was inferred about it, with the reason.
  std::vector<std::string> reasons;

  bool exists() const { return column || text; }
};

/// How to read a book's rows, as inferred from the first ones.
struct Schema {
  RecordLayout layout;
  BookSettings settings;
  /// The first rows, without headings and footers.
  CsvBlock sample;
  /// What each column may mean, by its header and its cells.
  std::vector<std::optional<HeaderMatch>> matches;
  PerField<FieldSource> sources;
  Market market;
  Titles titles;
  /// The likeliest mark for the file as a whole.
  DecimalMark decimal_mark = DecimalMark::point;
  std::optional<DateOrder> date_order;
  /// This is only ever set where dates are informational.
  bool date_order_is_guessed = false;
  /// Whether a valuation date at 00:00 is at that time, and not a plain date.
  bool midnight_is_real = false;
  /// Whether quotes are in units of the underlying.
  bool premium_in_coin = false;
  /// Whether the vols are a feed's, which marks a missing one with 0 or less.
  bool vols_are_quoted = false;
  /// A record with fewer cells has lost one, and the rest may have shifted.
  std::size_t min_cells = 0;
  /// Whether empty cells past the header's are harmless, and no sign of a split cell.
  bool allows_padding = false;
  Notices notices;

  /// Whether results depend on the field. `knows` also counts one that is only informational.
  bool has(Field field) const { return knows(field) && !sources[field].informational; }
  bool knows(Field field) const { return sources[field].exists(); }
  bool reads(std::size_t column) const;
  bool has_type() const { return has(Field::type) || has(Field::symbol); }
  bool names_underlyings() const {
    return knows(Field::underlying) || knows(Field::root) || knows(Field::symbol);
  }
  /// Whether it has dates beside its years or days to expiry.
  bool can_check_duration() const {
    return !has(Field::date) && knows(Field::date) && !date_order_is_guessed &&
           (knows(Field::expiry) || has(Field::symbol));
  }
  /// Whether the sample has an American option.
  bool has_american() const;

  /// The sample's cells that hold a value. A field with no column has none.
  std::vector<std::string_view> filled_cells(std::optional<std::size_t> column) const;
  bool has_empty_cells(std::size_t column) const;
  /// Whether clproof itself wrote the column, when it made this book from another.
  bool is_clproof_result(std::size_t column) const;

  /// The header of a field's column, for a message.
  std::string quoted_header(Field field) const;
  /// A name for messages, such as "the Deribit layout".
  std::string vendor_name() const { return fmt::format("the {} layout", layout.vendor.name); }
};

/// `start` is a file's first records. Throws InputError, naming the flag to give, if an input is
/// missing or ambiguous.
Schema infer_schema(const CsvBlock& start, char delimiter, const BookSettings& settings);

/// How one column, flag or title was read.
struct SourceReading {
  std::string source;
  /// A field's name, or "" if it gave none.
  std::string field;
  std::string reason;
};

/// A reading for each column, then for each constant and each convention of the whole book.
std::vector<SourceReading> readings_of(const Schema& schema);

}  // namespace clproof::options
