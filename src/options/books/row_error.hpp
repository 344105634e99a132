#pragma once

#include "options/books/schema.hpp"

#include <cstddef>
#include <string>

namespace clproof::options {

/// Why a row could not be read. Such a row's spot is NaN.
struct RowError {
  enum class Kind {
    missing,
    malformed,
    wrong_sign,
    open_mark,
    open_unit,
    crossed,
    untraded,
    ragged,
    unpaired
  };
  std::size_t row = 0;
  Kind kind = Kind::missing;
  Field field = Field::type;
};

/// For the status column, such as "no_vol" or "bad_spot".
std::string status_of(const RowError& error);

/// For a message, with the cell's text.
std::string explain(const RowError& error, const Schema& schema, const CsvBlock::Record& record,
                    const Side& side);

}  // namespace clproof::options
