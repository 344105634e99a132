#pragma once

#include "options/csv/dates.hpp"

#include <chrono>
#include <cmath>
#include <limits>
#include <optional>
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

/// Uses UTC if both state a zone. Otherwise uses the clock, so that plain dates are whole days
/// apart.
inline double years_between(Moment from, Moment to) {
  const double seconds =
      from.has_zone() && to.has_zone() ? to.in_utc - from.in_utc : to.on_clock - from.on_clock;
  return seconds / (days_a_year * seconds_a_day);
}

/// A market's hours. Its holidays are not known.
struct Market {
  /// The zone of times that state none.
  std::optional<TimeZone> zone;
  std::chrono::seconds open = std::chrono::hours(9) + std::chrono::minutes(30);
  /// When options expire, and when a date with no time of day is valued.
  std::chrono::seconds close = std::chrono::hours(16);
  bool never_closes = false;
  /// Whether monthly options were dated on the Saturday after their last day, until February 2015.
  bool had_saturday_expiries = false;

  Moment moment_of(std::chrono::sys_days day, const ClockTime& time) const;
  /// A date with no time of day is at its start.
  Moment moment_of(const DateTime& date) const;
  std::chrono::sys_days last_day_of(std::chrono::sys_days expiry) const;
  /// The close whose quotes a download at `date` holds, or nothing if the market was open.
  std::optional<DateTime> close_before(const DateTime& date, bool trades_at_night) const;
};

inline constexpr Market new_york{.zone = eastern_time, .had_saturday_expiries = true};
inline constexpr Market mumbai{.zone = TimeZone{std::chrono::minutes(5 * 60 + 30)},
                               .open = std::chrono::hours(9) + std::chrono::minutes(15),
                               .close = std::chrono::hours(15) + std::chrono::minutes(30)};
inline constexpr Market coin_market{
    .zone = TimeZone{}, .close = std::chrono::hours(8), .never_closes = true};

/// Whether options of this root settle at the open, as SPX does and SPXW does not.
bool settles_in_the_morning(std::string_view root);

/// Midnight is how data frames and spreadsheets write a plain date, so it does not count.
inline bool has_time_of_day(const DateTime& date) {
  return date.time_of_day > std::chrono::seconds(0);
}

}  // namespace clproof::options
