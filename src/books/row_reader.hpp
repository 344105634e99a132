#pragma once

#include "books/plan.hpp"
#include "pricing/samples.hpp"

#include <cstddef>
#include <vector>

namespace clproof {

/// Why a row could not be read. Such a row's inputs are NaN.
struct Misread {
  enum class Kind { missing, malformed, wrong_sign, open_mark, open_unit, crossed, ragged };
  std::size_t row = 0;
  Kind kind = Kind::missing;
  Field field = Field::type;
};

struct Rows {
  OptionTable table;
  /// In the order of the rows.
  std::vector<Misread> misreads;
};

/// One row for each side of each record from `first_record` on.
Rows read_rows(const Plan& plan, const CsvBlock& block, std::size_t first_record);

/// For the status column, such as "no_vol" or "bad_spot".
std::string status_of(const Misread& misread);

/// For a message, with the cell's text.
std::string explain(const Misread& misread, const Plan& plan, const CsvBlock::Record& record,
                    const Side& side);

}  // namespace clproof
