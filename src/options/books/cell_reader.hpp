#pragma once

#include "options/books/row_error.hpp"
#include "options/books/schema.hpp"
#include "options/books/symbols.hpp"

#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace clproof::options {

/// Reads the fields of one row at a time, by a schema. A field that cannot be read gives NaN or
/// nothing, and the row's first such field is kept as its error. It must not outlive the records.
class CellReader {
 public:
  explicit CellReader(const Schema& schema);

  /// `side` must be one of the schema's.
  void start(const CsvBlock::Record& record, const Side& side);

  /// Empty if the field has no column.
  std::string_view cell(Field field) const {
    return field == Field::type && schema_.sources[field].column
               ? cell_at(*schema_.sources[field].column)
               : record_[(*places_)[field]];
  }
  std::string_view cell_at(std::size_t column) const { return side_->cell(record_, column); }
  const std::optional<ContractSymbol>& symbol() const { return symbol_; }
  /// Its name, else the root of its contracts, else "".
  std::string_view underlying() const;

  double number(Field field);
  OptionType type();
  ExerciseStyle style();
  /// The spot or the forward.
  double level();
  /// In years, from a column of years or of days.
  double span();
  Moment valuation_date();
  Moment expiry();
  double years_between_dates() { return years_between(valuation_date(), expiry()); }

  /// Gives NaN.
  double fail(RowError::Kind kind, Field field);
  const std::optional<RowError>& error() const { return error_; }

 private:
  struct KnownDate {
    std::optional<TypedDate> date;
    /// Unless the row has a time of day for it.
    Moment moment;
  };
  /// Dates are slow to parse, and a book has few different ones, mostly in runs.
  struct KnownDates {
    std::unordered_map<std::string_view, KnownDate> by_text;
    std::string_view last_text;
    const KnownDate* last = nullptr;
    KnownDate unlisted;
    KnownDate constant;
  };

  double any_number(Field field);
  double fallback(Field field);
  KnownDate resolve(Field field, const std::optional<TypedDate>& date) const;
  const KnownDate* known_date(Field field, KnownDates& dates);
  Moment settlement_on(std::chrono::sys_days day);

  const Schema& schema_;
  /// For each field whose column needs no conversion, its decimal mark.
  PerField<std::optional<DecimalMark>> plain_marks_;
  /// For each side, and for the current one: the cell of each field, or one past any record.
  std::vector<PerField<std::size_t>> all_places_;
  const PerField<std::size_t>* places_ = nullptr;
  KnownDates dates_;
  KnownDates expiries_;
  CsvBlock::Record record_;
  const Side* side_ = nullptr;
  std::optional<ContractSymbol> symbol_;
  std::optional<RowError> error_;
};

}  // namespace clproof::options
