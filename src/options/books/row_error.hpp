#pragma once

#include "options/books/schema.hpp"

#include <cstddef>
#include <cstdint>
#include <string>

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

}  // namespace clproof::options
