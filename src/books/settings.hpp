#pragma once

#include "books/fields.hpp"
#include "io/typed_date.hpp"
#include "io/typed_number.hpp"

#include <optional>
#include <string>

namespace clproof {

enum class Unit { fraction, percent };

/// What a user says about a book, beyond the file.
struct BookSettings {
  /// Whether vols are to be found from quotes, not prices from vols.
  bool solve_for_vol = false;
  /// Values as typed, for what the file lacks.
  PerField<std::optional<std::string>> values;
  /// The header to take a field from.
  PerField<std::optional<std::string>> headers;
  PerField<std::optional<Unit>> units;
  std::optional<DecimalMark> decimal_mark;
  std::optional<DateOrder> date_order;
};

}  // namespace clproof
