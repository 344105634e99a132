#pragma once

#include "options/pricing/option.hpp"
#include "options/pricing/samples.hpp"

#include <cmath>
#include <cstddef>

namespace clproof::options {

inline double carried_forward(const Option& option) {
  return option.spot * std::exp((option.rate - option.dividend) * option.time);
}

/// The option with its dividend or its spot moved, so that it has this forward. Its time must be
/// above 0. A spot of NaN means that there is none.
inline Option with_forward(Option option, double forward) {
  // Over a short life a gap comes from a stale spot or a cash dividend, and as a yield it would
  // swamp theta. But exercise pays by the spot, so an American option keeps its own.
  const bool is_short = option.time < 0.25 && option.style == ExerciseStyle::european;
  if (option.on_forward || std::isnan(option.spot) || (is_short && option.spot > 0)) {
    option.spot = forward * std::exp((option.dividend - option.rate) * option.time);
  } else {
    option.dividend = option.rate - std::log(forward / option.spot) / option.time;
  }
  return option;
}

/// Applies `with_forward` to a row of a table that has a dividend column.
inline void set_forward(OptionTable& table, std::size_t row, double forward) {
  const Option option = with_forward(option_at(table.options(), row), forward);
  table.spot[row] = option.spot;
  table.dividend[row] = option.dividend;
}

}  // namespace clproof::options
