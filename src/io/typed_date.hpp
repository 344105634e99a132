#pragma once

#include <chrono>
#include <optional>
#include <string_view>

namespace clproof {

enum class DateOrder { day_first, month_first };

struct TypedDate {
  std::chrono::sys_days day;
  std::optional<std::chrono::seconds> time_of_day;
};

/// Such as "09:35", "15:45:10.5" or "4:00 PM EST".
std::optional<std::chrono::seconds> parse_time_of_day(std::string_view text);

/// A date as people write it, perhaps with a time: "2027-01-15T10:30", "20270115", "15-Jan-27",
/// "Fri Jan 15 2027", "January 15, 2027 at 4:00 PM EST". A time zone is not used. `order` settles
/// "01/02/2027"; without it such a date is read only if one order alone is possible.
std::optional<TypedDate> parse_typed_date(std::string_view text, std::optional<DateOrder> order);

/// Whether it is one in either order.
bool looks_like_date(std::string_view text);

}  // namespace clproof
