#include "io/typed_date.hpp"

#include "base/text.hpp"

#include <date/date.h>

#include <algorithm>
#include <array>
#include <sstream>
#include <string>

namespace clproof {
namespace {

using Days = std::optional<std::chrono::sys_days>;

// Every kind of separator becomes one space, so that few formats cover many spellings.
std::string spaced(std::string_view text) {
  std::string words;
  for (std::string word : split(lower_case(text), " \t,./-")) {
    if (word == "at") continue;
    if (word == "sept") word.pop_back();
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
  if (words.size() == 8 && parse_number<unsigned>(words)) return parse_with(words, "%Y%m%d");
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

}  // namespace

std::optional<std::chrono::seconds> parse_time_of_day(std::string_view text) {
  text = trim(text);
  const std::size_t end = std::min(text.find_first_not_of("0123456789:"), text.size());
  const auto parts = split(text.substr(0, end), ":");
  if (parts.size() < 2 || parts.size() > 3) return std::nullopt;
  std::array<unsigned, 3> clock{};
  for (std::size_t part = 0; part < parts.size(); ++part) {
    clock.at(part) = parse_number<unsigned>(parts[part]).value_or(60);
  }
  std::string suffix = lower_case(text.substr(end));
  std::erase_if(suffix, [](char c) { return c < 'a' || c > 'z'; });
  if (suffix.starts_with("am") || suffix.starts_with("pm")) {
    if (clock[0] > 12) return std::nullopt;
    clock[0] = clock[0] % 12 + (suffix[0] == 'p' ? 12 : 0);
  }
  if (clock[0] > 23 || clock[1] > 59 || clock[2] > 59) return std::nullopt;
  return std::chrono::seconds(clock[0] * 3600 + clock[1] * 60 + clock[2]);
}

std::optional<TypedDate> parse_typed_date(std::string_view text, std::optional<DateOrder> order) {
  constexpr std::size_t longest = 80;
  if (text.size() > longest) return std::nullopt;
  std::optional<std::chrono::seconds> time;
  if (const std::size_t colon = text.find(':'); colon != std::string::npos) {
    const std::size_t start = text.substr(0, colon).find_last_not_of("0123456789") + 1;
    time = parse_time_of_day(text.substr(start));
    if (!time) return std::nullopt;
    text = text.substr(0, start);
  }
  const Days day = parse_day(spaced(text), order);
  if (!day) return std::nullopt;
  return TypedDate{*day, time};
}

bool looks_like_date(std::string_view text) {
  return parse_typed_date(text, DateOrder::day_first) ||
         parse_typed_date(text, DateOrder::month_first);
}

}  // namespace clproof
