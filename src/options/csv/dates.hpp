#pragma once

#include "options/csv/time_zone.hpp"

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace clproof::options {

enum class DateOrder { day_first, month_first };

struct TypedTime {
  std::chrono::seconds time_of_day;
  std::optional<TimeZone> zone;
};

struct TypedDate {
  std::chrono::sys_days day;
  std::optional<std::chrono::seconds> time_of_day;
  std::optional<TimeZone> zone;
};

/// Such as "09:35", "15:45:10.5Z" or "4:00 PM EST".
std::optional<TypedTime> parse_typed_time(std::string_view text);

/// A date as people write it, perhaps with a time: "2027-01-15T10:30-05:00", "20270115",
/// "15-Jan-27", "Fri Jan 15 2027", "January 15, 2027 at 4:00 PM EST". Or, from 1989 to 2099, a
/// spreadsheet's serial day, or Unix time in seconds to nanoseconds. `order` settles "01/02/2027";
/// without it such a date is read only if one order alone is possible.
std::optional<TypedDate> parse_typed_date(std::string_view text, std::optional<DateOrder> order);

/// Such as "2027-01-15 16:00", on the date's own clock.
std::string text_of(const TypedDate& date);
/// Such as "16:00".
std::string text_of(std::chrono::seconds time_of_day);

/// Whether it is one in either order.
bool looks_like_date(std::string_view text);

}  // namespace clproof::options
