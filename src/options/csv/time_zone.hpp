#pragma once

#include <chrono>
#include <optional>
#include <string_view>

namespace clproof::options {

struct TimeZone {
  /// Ahead of UTC, in winter.
  std::chrono::minutes offset{};
  /// Whether it moves an hour ahead on the days of the United States' rules since 1987.
  bool us_summer_time = false;

  /// The changes are taken to fall at the start of their Sundays, when no such market is open.
  std::chrono::minutes offset_on(std::chrono::sys_days day) const;
  bool operator==(const TimeZone&) const = default;
};

inline constexpr TimeZone eastern_time{std::chrono::hours(-5), true};

/// Such as "Z", "UTC", "-05:00", "GMT+1", "EDT", or "ET" for New York in any season.
std::optional<TimeZone> parse_time_zone(std::string_view text);

}  // namespace clproof::options
