#include "options/books/markets.hpp"

#include <algorithm>
#include <array>

namespace clproof::options {
namespace {

bool is_weekday(std::chrono::sys_days day) { return std::chrono::weekday(day).iso_encoding() <= 5; }

// CBOE's night session ends at a weekday's open. It began at 03:00 from March 2015, and at 20:15
// from November 2021.
bool is_in_night_session(std::chrono::sys_seconds moment, std::chrono::seconds open) {
  using namespace std::chrono_literals;
  const auto day = std::chrono::ceil<std::chrono::days>(moment - open);
  if (!is_weekday(day) || day < std::chrono::sys_days(2015y / 3 / 9)) return false;
  return moment >= (day < std::chrono::sys_days(2021y / 11 / 22) ? day + 180min : day - 225min);
}

}  // namespace

Moment Market::moment_of(std::chrono::sys_days day, const ClockTime& time) const {
  const auto count = [](std::chrono::sys_seconds moment) {
    return static_cast<double>(moment.time_since_epoch().count());
  };
  const std::chrono::sys_seconds own = day + time.time_of_day;
  if (!time.zone) return {.on_clock = count(own)};
  const std::chrono::sys_seconds utc = own - time.zone->offset_on(day);
  return {.on_clock = count(zone ? utc + zone->offset_on(day) : own), .in_utc = count(utc)};
}

Moment Market::moment_of(const DateTime& date) const {
  return moment_of(date.day, {date.time_of_day.value_or(std::chrono::seconds(0)), date.zone});
}

std::chrono::sys_days Market::last_day_of(std::chrono::sys_days expiry) const {
  constexpr std::chrono::sys_days change = std::chrono::year(2015) / std::chrono::February / 1;
  const bool late = had_saturday_expiries && expiry < change &&
                    std::chrono::weekday(expiry) == std::chrono::Saturday;
  return late ? expiry - std::chrono::days(1) : expiry;
}

std::optional<DateTime> Market::close_before(const DateTime& date, bool trades_at_night) const {
  // Options on indexes and on some funds trade this long after their underlyings.
  constexpr std::chrono::minutes late_session(15);
  const std::chrono::sys_seconds moment(
      std::chrono::seconds(std::llround(moment_of(date).on_clock)));
  auto day = std::chrono::floor<std::chrono::days>(moment);
  const std::chrono::seconds time = date.time_of_day ? moment - day : close;
  if (is_weekday(day) && time >= open && time <= close + late_session) return std::nullopt;
  if (trades_at_night && date.time_of_day && is_in_night_session(moment, open)) return std::nullopt;
  if (time < open) --day;
  while (!is_weekday(day)) --day;
  return DateTime{day, close};
}

bool settles_in_the_morning(std::string_view root) {
  constexpr auto roots = std::to_array<std::string_view>(
      {"SPX", "NDX", "RUT", "DJX", "VIX", "VIXW", "MNX", "SOX", "RUI"});
  return std::find(roots.begin(), roots.end(), root) != roots.end();
}

}  // namespace clproof::options
