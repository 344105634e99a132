#include "options/csv/dates.hpp"

#include "core/base/lists.hpp"
#include "core/base/text.hpp"

#include <date/date.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <sstream>

namespace clproof::options {
namespace {

struct NamedZone {
  std::string_view name;
  int minutes;
  bool us_summer_time = false;
};

// A name that several countries use has the meaning that it has in options markets.
constexpr auto named_zones = std::to_array<NamedZone>({
    {"z", 0},
    {"utc", 0},
    {"gmt", 0},
    {"bst", 60},
    {"cet", 60},
    {"cest", 120},
    {"mez", 60},
    {"mesz", 120},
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

using Days = std::optional<std::chrono::sys_days>;

// Browsers write a download's date in the user's language. These are how the months start in
// English, Spanish, Portuguese, French, Italian, German and Dutch.
constexpr auto foreign_months = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"jan", "ene jan gen"},
    {"feb", "feb fev fév"},
    {"mar", "mar mär maa"},
    {"apr", "apr abr avr"},
    {"may", "may mai mag mei"},
    {"jun", "jun juin giu"},
    {"jul", "jul juil lug"},
    {"aug", "aug ago aoû"},
    {"sep", "sep set"},
    {"oct", "oct out ott okt"},
    {"nov", "nov"},
    {"dec", "dec dic dez déc"},
});
constexpr auto filler_words = std::to_array<std::string_view>(
    {"at", "@", "de", "a", "las", "à", "às", "um", "om", "alle", "ore"});

std::string_view english_month(std::string_view word) {
  static const auto starts =
      transformed(foreign_months, [](const auto& month) { return split(month.second, " "); });
  if (word.find_first_of("0123456789") != std::string::npos) return word;
  const auto begins_word = [&](const std::string& start) { return word.starts_with(start); };
  for (std::size_t month = 0; month < starts.size(); ++month) {
    if (std::ranges::any_of(starts[month], begins_word)) return foreign_months.at(month).first;
  }
  return word;
}

// Every kind of separator becomes one space, so that few formats cover many spellings.
std::string normalise_separators(std::string_view text) {
  std::string lower = lower_case(text);
  replace_all(lower, "\u00a0", " ");
  std::string words;
  for (std::string word : split(lower, " \t,./-")) {
    if (std::ranges::count(filler_words, word) > 0) continue;
    if (word.front() > '9') word = std::string(english_month(word));
    const bool ordinal = word.ends_with("st") || word.ends_with("nd") || word.ends_with("rd") ||
                         word.ends_with("th");
    if (ordinal && word.front() <= '9') word.resize(word.size() - 2);
    if (word.size() > 1 && word.back() == 't' && word.front() <= '9') word.pop_back();  // ISO 8601
    words += (words.empty() ? "" : " ") + word;
  }
  return words;
}

Days parse_with(const std::string& words, const std::string& format) {
  std::istringstream stream(words);
  date::year_month_day day{};
  date::from_stream(stream, format.c_str(), day);
  if (stream.fail() || stream.rdbuf()->in_avail() > 0 || !day.ok()) return std::nullopt;
  if (day.year() < date::year{1900}) return std::nullopt;  // %Y also takes two digits.
  return date::sys_days(day);
}

Days parse_then_year(const std::string& words, const std::string& start) {
  const Days full = parse_with(words, start + "%Y");
  return full ? full : parse_with(words, start + "%y");
}

// A format would otherwise split a number: "mar 2027" into the 20th and '27.
bool has_three_parts(const std::string& words) {
  const bool named_month = words.find_first_not_of("0123456789 ") != std::string::npos;
  return split(words, " abcdefghijklmnopqrstuvwxyz").size() == (named_month ? 2 : 3);
}

Days parse_day(const std::string& words, std::optional<DateOrder> order) {
  // A data frame may hold YYYYMMDD as a float.
  const std::string whole =
      words.size() == 10 && words.ends_with(" 0") ? words.substr(0, 8) : words;
  if (whole.size() == 8 && parse_number<unsigned>(whole)) return parse_with(whole, "%Y%m%d");
  if (!has_three_parts(words)) return std::nullopt;
  for (const char* format : {"%Y %m %d", "%Y %b %d"}) {
    if (const Days day = parse_with(words, format)) return day;
  }
  for (const char* start : {"%d %b ", "%b %d ", "%a %b %d ", "%a %d %b "}) {
    if (const Days day = parse_then_year(words, start)) return day;
  }
  if (std::count(words.begin(), words.end(), ' ') != 2) return std::nullopt;
  const Days day_first = parse_then_year(words, "%d %m ");
  const Days month_first = parse_then_year(words, "%m %d ");
  if (order) return order == DateOrder::day_first ? day_first : month_first;
  if (day_first && month_first && day_first != month_first) return std::nullopt;
  return day_first ? day_first : month_first;
}

// The usual form, many times quicker than a format. Books of ticks have a new date in each row.
Days parse_iso_day(std::string_view text) {
  if (text.size() == 11 && (text[10] == 'T' || text[10] == ' ')) text.remove_suffix(1);
  if (text.size() != 10 || text[4] != '-' || text[7] != '-') return std::nullopt;
  const std::chrono::year_month_day day(
      std::chrono::year(parse_number<int>(text.substr(0, 4)).value_or(0)),
      std::chrono::month(parse_number<unsigned>(text.substr(5, 2)).value_or(0)),
      std::chrono::day(parse_number<unsigned>(text.substr(8, 2)).value_or(0)));
  return day.ok() && day.year() >= std::chrono::year(1900) ? Days(day) : std::nullopt;
}

// The limited range of years keeps the units apart, and apart from YYYYMMDD and from counts of
// days.
std::optional<DateTime> parse_numeric_date(std::string_view text) {
  constexpr double earliest = 6e8;
  constexpr double latest = 4.1e9;
  constexpr double serial_of_1970 = 25569;
  std::string digits(trim(text));
  std::replace(digits.begin(), digits.end(), ',', '.');
  const auto count = parse_number<double>(digits);
  if (!count) return std::nullopt;
  const auto at = [](double seconds, std::optional<TimeZone> zone) {
    const std::chrono::sys_seconds moment(std::chrono::seconds(std::llround(seconds)));
    const auto day = std::chrono::floor<std::chrono::days>(moment);
    return DateTime{day, moment - day, zone};
  };
  const double serial_seconds = (*count - serial_of_1970) * 24 * 3600;
  if (serial_seconds >= earliest && serial_seconds < latest) return at(serial_seconds, {});
  // A spreadsheet shows a long number as 1.8E+12, and saves it without the other digits.
  if (digits.find_first_of("eE") < 13) return std::nullopt;
  for (const double per_second : {1.0, 1e3, 1e6, 1e9}) {
    const double seconds = *count / per_second;
    if (seconds >= earliest && seconds < latest) return at(seconds, TimeZone{});
  }
  return std::nullopt;
}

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
  replace_all(name, "\u2212", "-");
  if (name.starts_with("utc") || name.starts_with("gmt")) name = trim(name.substr(3));
  if (!name.starts_with('+') && !name.starts_with('-')) return std::nullopt;
  std::string digits = name.substr(1, name.find(' ') - 1);
  std::erase(digits, ':');
  const auto number = parse_number<unsigned>(digits.size() <= 2 ? digits + "00" : digits);
  if (digits.empty() || !number || *number > 1400 || *number % 100 > 59) return std::nullopt;
  const std::chrono::minutes size(*number / 100 * 60 + *number % 100);
  return TimeZone{name[0] == '-' ? -size : size};
}

std::optional<ClockTime> parse_clock_time(std::string_view text) {
  text = trim(text);
  std::array<unsigned, 3> clock{};
  for (std::size_t part = 0; part < clock.size(); ++part) {
    const auto [end, error] =
        std::from_chars(text.data(), text.data() + text.size(), clock.at(part));
    text.remove_prefix(end - text.data());
    const bool more = text.starts_with(':');
    if (error != std::errc{} || (part == 0 && !more) || (part == 2 && more)) return std::nullopt;
    if (!more) break;
    text.remove_prefix(1);
  }
  if (text.starts_with('.') || text.starts_with(','))
    text.remove_prefix(std::min(text.find_first_not_of("0123456789", 1), text.size()));
  std::string suffix = lower_case(trim(text));
  std::erase(suffix, '.');
  replace_all(suffix, "\u202f", "");  // Browsers put this narrow space before AM and PM.
  const bool half_day = suffix.starts_with("am") || suffix.starts_with("pm");
  if (half_day && !suffix.starts_with("america")) {
    if (clock[0] > 12) return std::nullopt;
    clock[0] = clock[0] % 12 + (suffix[0] == 'p' ? 12 : 0);
    suffix.erase(0, 2);
  }
  if (clock[0] > 23 || clock[1] > 59 || clock[2] > 59) return std::nullopt;
  return ClockTime{std::chrono::seconds(clock[0] * 3600 + clock[1] * 60 + clock[2]),
                   suffix.empty() ? std::nullopt : parse_time_zone(suffix)};
}

std::optional<DateTime> parse_date(std::string_view text, std::optional<DateOrder> order) {
  constexpr std::size_t max_length = 80;
  if (text.size() > max_length) return std::nullopt;
  std::optional<ClockTime> time;
  if (const std::size_t colon = text.find(':'); colon != std::string::npos) {
    const std::size_t start = text.substr(0, colon).find_last_not_of("0123456789") + 1;
    time = parse_clock_time(text.substr(start));
    if (!time) return std::nullopt;
    text = text.substr(0, start);
  } else if (const auto counted = parse_numeric_date(text)) {
    return counted;
  }
  Days day = parse_iso_day(text);
  if (!day) day = parse_day(normalise_separators(text), order);
  if (!day) return std::nullopt;
  return time ? DateTime{*day, time->time_of_day, time->zone} : DateTime{*day};
}

std::string text_of(const DateTime& date) {
  const std::string day = date::format("%F", date.day);
  return date.time_of_day ? day + ' ' + text_of(*date.time_of_day) : day;
}

std::string text_of(std::chrono::seconds time_of_day) { return date::format("%R", time_of_day); }

bool looks_like_date(std::string_view text) {
  return parse_date(text, DateOrder::day_first) || parse_date(text, DateOrder::month_first);
}

}  // namespace clproof::options
