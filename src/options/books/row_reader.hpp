#pragma once

#include "options/books/schema.hpp"
#include "options/pricing/option.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace clproof::options {

/// Why a row could not be read. Such a row's spot is NaN.
struct RowError {
  enum class Kind {
    missing,
    malformed,
    wrong_unit,
    ambiguous_decimal,
    ambiguous_unit,
    crossed,
    untraded,
    ragged,
    unpaired
  };
  std::size_t row = 0;
  Kind kind = Kind::missing;
  Field field = Field::type;
};

/// The text for the status column, such as "no_vol" or "bad_spot".
std::string status_of(const RowError& error);

/// A row with no result, as messages and reports show it.
struct BadRow {
  std::uint64_t line = 0;
  std::string status;
  std::string reason;
};

/// `records` is the block that the row was read from.
BadRow describe_error(const RowError& error, const Schema& schema, const CsvBlock& records);

/// What a book of quotes says beyond the inputs of a valuation. A column that the book lacks is
/// empty, as are all when it is read for pricing. A missing value is NaN.
struct MarketData {
  /// Bids and asks are in cash, like the quotes.
  std::vector<double> bid;
  std::vector<double> ask;
  /// The book's own implied vol, as a fraction.
  std::vector<double> stated_vol;
  /// The underlying's name, else the root of the contract's symbol, else "".
  std::vector<std::string> underlying;
  /// Seconds since 1970 on the market's clock. Where a book gives a duration in place of an
  /// expiry, `expires_at` is empty, and the table's `time` tells expiries apart.
  std::vector<double> valued_at;
  std::vector<double> expires_at;
};

struct Rows {
  OptionTable table;
  MarketData market;
  /// The errors are in the order of the rows.
  std::vector<RowError> errors;

  std::size_t size() const { return table.size(); }
  bool has_error(std::size_t row) const {
    return std::ranges::binary_search(errors, row, {}, &RowError::row);
  }
  void append(const Rows& more);
};

/// Reads one row for each side of each record.
Rows read_rows(const Schema& schema, const CsvBlock& block);

}  // namespace clproof::options
