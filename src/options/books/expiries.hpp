#pragma once

#include "options/books/row_reader.hpp"
#include "options/pricing/option.hpp"

#include <compare>
#include <cstddef>
#include <map>
#include <string>
#include <vector>

namespace clproof::options {

/// What the options that share a forward have in common.
struct Expiry {
  /// The name in capitals, however it was typed.
  std::string underlying;
  /// The valuation time in whole minutes, because a feed stamps each quote of a snapshot a little
  /// differently.
  double valued_at = 0;
  /// Seconds since 1970, or years where the book gives a duration.
  double expires = 0;
  /// Tells underlyings and dates apart where the book does not name both. Otherwise it is 0.
  double spot = 0;
  ExerciseStyle style = ExerciseStyle::european;
  bool expires_is_moment = false;

  // NOLINTNEXTLINE(modernize-use-nullptr): it takes the 0 of `order < 0` for a pointer.
  auto operator<=>(const Expiry&) const = default;
};

/// The row's time must be a number.
Expiry expiry_of(const Rows& rows, std::size_t row);

/// A name for messages, such as "SPX 2027-01-15".
std::string describe(const Expiry& expiry);

/// An option that is bid and offered.
struct Quote {
  Option option;
  double price = 0;
  /// Half of the ask less the bid, or 0 if the book lacks them.
  double half_spread = 0;
  /// The vol that the price implies, and the book's own vol. Each is NaN where there is none.
  double vol = 0;
  double stated_vol = 0;
};

/// Whether a row has a price above 0, time left, and no bid of 0.
bool is_traded(const Rows& rows, std::size_t row);
Quote quote_at(const Rows& rows, std::size_t row);

using Chain = std::map<Expiry, std::vector<Quote>>;

struct Pair {
  Quote call;
  Quote put;
};

/// The call and put of each strike that has both, in the order of the strikes. The order of
/// `quotes` does not matter: of several for one option, the middle price is taken.
std::vector<Pair> pairs_of(std::vector<Quote> quotes);

}  // namespace clproof::options
