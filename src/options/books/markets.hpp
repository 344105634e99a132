#pragma once

#include <clproof/pricing.hpp>
#include "options/csv/dates.hpp"

#include <chrono>
#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace clproof::options {

inline constexpr double no_value = std::numeric_limits<double>::quiet_NaN();
inline constexpr double days_a_year = 365;
inline constexpr double seconds_a_day = 24 * 3600;

/// A point in time, in seconds since 1970. NaN means unknown.
struct Moment {
  /// The time on the market's clock, or on the date's own if either has no zone.
  double on_clock = no_value;
  /// Known only if the date states a zone.
  double in_utc = no_value;

  bool has_zone() const { return !std::isnan(in_utc); }
  double day() const { return std::floor(on_clock / seconds_a_day); }
};

/// The moment must be known.
inline std::chrono::sys_days day_of(Moment moment) {
  return std::chrono::sys_days(std::chrono::days(std::llround(moment.day())));
}

/// Uses UTC if both state a zone. Otherwise uses the clock, so that plain dates are whole days
/// apart.
inline double years_between(Moment from, Moment to) {
  const double seconds =
      from.has_zone() && to.has_zone() ? to.in_utc - from.in_utc : to.on_clock - from.on_clock;
  return seconds / (days_a_year * seconds_a_day);
}

enum class Calendar { unknown, united_states, every_day };

/// A market's hours, and the terms of the contracts that it lists.
struct Market {
  /// It is empty if the market is not known.
  std::string_view name;
  /// The zone of times that state none.
  std::optional<TimeZone> zone;
  std::chrono::seconds open = std::chrono::hours(9) + std::chrono::minutes(30);
  /// When options expire, and when a date with no time of day is valued, on a full day.
  std::chrono::seconds close = std::chrono::hours(16);
  Calendar calendar = Calendar::unknown;
  ExerciseStyle style = ExerciseStyle::european;
  /// The units of the underlying in one contract, where all contracts have the same.
  double multiplier = 1;
  bool on_futures = false;
  bool quoted_in_coin = false;

  Moment moment_of(std::chrono::sys_days day, const ClockTime& time) const;
  /// A date with no time of day is at its start.
  Moment moment_of(const DateTime& date) const;
  std::chrono::seconds close_on(std::chrono::sys_days day) const;
  std::chrono::sys_days last_day_of(std::chrono::sys_days expiry) const;
  /// The close whose quotes a download at `moment` holds, or nothing if the market was open.
  std::optional<DateTime> close_before(Moment moment, bool trades_at_night) const;
};

inline constexpr Market new_york{.name = "US options",
                                 .zone = eastern_time,
                                 .calendar = Calendar::united_states,
                                 .style = ExerciseStyle::american,
                                 .multiplier = 100};
inline constexpr Market futures_market{.name = "US futures options",
                                       .zone = TimeZone{std::chrono::hours(-6), true},
                                       .style = ExerciseStyle::american,
                                       .on_futures = true};
inline constexpr Market mumbai{.name = "NSE options",
                               .zone = TimeZone{std::chrono::minutes(5 * 60 + 30)},
                               .open = std::chrono::hours(9) + std::chrono::minutes(15),
                               .close = std::chrono::hours(15) + std::chrono::minutes(30)};
inline constexpr Market coin_market{.name = "cryptocurrency options",
                                    .zone = TimeZone{},
                                    .close = std::chrono::hours(8),
                                    .calendar = Calendar::every_day,
                                    .quoted_in_coin = true};

/// The terms of a root of US index options. All but OEX are European.
struct IndexRoot {
  std::string_view root;
  std::string_view index;
  bool settles_in_the_morning = false;
  bool trades_at_night = false;
};

/// Null for any other root. A ticker may be marked as an index, as in "^SPX" or "$SPX.X".
const IndexRoot* find_index_root(std::string_view root);

/// Whether a root is such as XYZ1, whose contracts deliver something else since a split or merger.
bool is_adjusted(std::string_view root);

/// One spelling for all the roots and tickers of an underlying: "spx" for SPXW and for ^SPX.
std::string underlying_key(std::string_view name);

/// Midnight is how data frames and spreadsheets write a plain date, so it does not count.
inline bool has_time_of_day(const DateTime& date) {
  return date.time_of_day > std::chrono::seconds(0);
}

}  // namespace clproof::options
