#pragma once

#include "options/books/book.hpp"
#include "options/books/valuer.hpp"

#include <atomic>
#include <compare>
#include <cstddef>
#include <map>
#include <span>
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

using Forwards = std::map<Expiry, double>;

/// The forward of each expiry, as its calls and puts imply it. This makes a pass over the book, and
/// adds to its notices.
Forwards imply_forwards(Book& book, Valuer& valuer, const Control& control);

/// Sets each row's carry to match its expiry's forward. Returns each row's forward, or NaN.
std::vector<double> apply_forwards(const Forwards& forwards, Rows& rows);

/// Compares the quotes and vols of a book's first options with each other, with the book's own
/// vols, and with its spot.
class VolChecks {
 public:
  struct Sample {
    Chain near_the_money;
    /// American options that are worth something if exercised, and those offered for less.
    std::size_t exercisable = 0;
    std::size_t underpriced = 0;
  };

  /// Picks what the checks need from a block. Any thread may call it.
  Sample sample(const Rows& rows, std::span<const double> vols) const;
  /// Call it in the order of the blocks.
  void add(const Sample& sample, std::size_t rows);
  void report(bool forwards_are_implied, Notices& notices) const;

 private:
  Sample all_;
  std::atomic<std::size_t> rows_ = 0;
};

}  // namespace clproof::options
