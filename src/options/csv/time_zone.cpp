#include "options/csv/time_zone.hpp"

#include "core/base/text.hpp"

#include <array>
#include <string>

namespace clproof::options {
namespace {

struct NamedZone {
  std::string_view name;
  int minutes;
  bool us_summer_time = false;
};

// Of a name that several countries use, the meaning in options markets.
constexpr auto named_zones = std::to_array<NamedZone>({
    {"z", 0},
    {"utc", 0},
    {"gmt", 0},
    {"bst", 60},
    {"cet", 60},
    {"cest", 120},
    {"ist", 330},
    {"hkt", 480},
    {"sgt", 480},
    {"jst", 540},
    {"kst", 540},
    {"aest", 600},
    {"aedt", 660},
    {"est", -300},
    {"edt", -240},
    {"cst", -360},
    {"cdt", -300},
    {"mst", -420},
    {"mdt", -360},
    {"pst", -480},
    {"pdt", -420},
    {"et", -300, true},
    {"ct", -360, true},
    {"pt", -480, true},
    {"america/new_york", -300, true},
    {"america/chicago", -360, true},
});

}  // namespace

std::chrono::minutes TimeZone::offset_on(std::chrono::sys_days day) const {
  using namespace std::chrono;
  if (!us_summer_time) return offset;
  const year now = year_month_day(day).year();
  const bool modern = now >= 2007y;
  const sys_days start = modern ? now / March / Sunday[2] : now / April / Sunday[1];
  const sys_days end =
      modern ? sys_days(now / November / Sunday[1]) : sys_days(now / October / Sunday[last]);
  return day >= start && day < end ? offset + 1h : offset;
}

std::optional<TimeZone> parse_time_zone(std::string_view text) {
  // Programs may add the zone's full name in brackets.
  std::string name = lower_case(trim(text.substr(0, text.find_first_of("(["))));
  for (const NamedZone& zone : named_zones) {
    if (zone.name == name) return TimeZone{std::chrono::minutes(zone.minutes), zone.us_summer_time};
  }
  if (name.starts_with("utc") || name.starts_with("gmt")) name = trim(name.substr(3));
  if (!name.starts_with('+') && !name.starts_with('-')) return std::nullopt;
  std::string digits = name.substr(1, name.find(' ') - 1);
  std::erase(digits, ':');
  const auto number = parse_number<unsigned>(digits.size() <= 2 ? digits + "00" : digits);
  if (digits.empty() || !number || *number > 1400 || *number % 100 > 59) return std::nullopt;
  const std::chrono::minutes size(*number / 100 * 60 + *number % 100);
  return TimeZone{name[0] == '-' ? -size : size};
}

}  // namespace clproof::options
