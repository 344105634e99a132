#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace clproof::options {

/// The rules are built in, so that results need no tzdata and do not vary with its version.
struct TimeZone {
  /// How far it is ahead of UTC in winter.
  std::chrono::minutes offset{};
  /// Whether it moves an hour ahead on the days of the United States' rules since 1987.
  bool us_summer_time = false;

  /// The changes are taken to fall at the start of their Sundays, when no such market is open.
  std::chrono::minutes offset_on(std::chrono::sys_days day) const;
  bool operator==(const TimeZone&) const = default;
};

inline constexpr TimeZone eastern_time{std::chrono::hours(-5), true};

/// Reads, for example, "Z", "UTC", "-05:00", "GMT+1", "EDT", or "ET" for New York in any season.
std::optional<TimeZone> parse_time_zone(std::string_view text);

enum class DateOrder { day_first, month_first };

struct ClockTime {
  std::chrono::seconds time_of_day;
  std::optional<TimeZone> zone;
};

struct DateTime {
  std::chrono::sys_days day;
  std::optional<std::chrono::seconds> time_of_day;
  std::optional<TimeZone> zone;
};

/// Reads, for example, "09:35", "15:45:10.5Z" or "4:00 PM EST".
std::optional<ClockTime> parse_clock_time(std::string_view text);

/// A date as people write it, perhaps with a time: "2027-01-15T10:30-05:00", "20270115",
/// "15-Jan-27", "Fri Jan 15 2027", "January 15, 2027 at 4:00 PM EST". From 1989 to 2099 it may also
/// be a spreadsheet's serial day, or Unix time in seconds to nanoseconds. `order` decides
/// "01/02/2027"; without it, such a date is read only if just one order is possible.
std::optional<DateTime> parse_date(std::string_view text, std::optional<DateOrder> order);

/// Formats as "2027-01-15 16:00", on the date's own clock.
std::string text_of(const DateTime& date);
/// Formats as "16:00".
std::string text_of(std::chrono::seconds time_of_day);

/// Whether it is a date in either order.
bool looks_like_date(std::string_view text);

}  // namespace clproof::options
