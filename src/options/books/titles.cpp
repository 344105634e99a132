#include "options/books/titles.hpp"

#include "core/base/text.hpp"

#include <regex>

namespace clproof::options {
namespace {

// A regular expression takes stack for each character of a line.
constexpr std::size_t max_title_length = 200;

std::string joined_by_tabs(const CsvBlock& start, std::size_t count) {
  std::string text = "\n";
  for (std::size_t index = 0; index < count; ++index) {
    std::string line;
    for (std::size_t cell = 0; cell < start[index].size(); ++cell)
      (line += trim(start[index][cell])) += '\t';
    (text += trim(line).substr(0, max_title_length)) += '\n';
  }
  return text;
}

// It is empty if there is no pattern, or no match.
std::string captured(const std::string& text, std::string_view pattern, std::size_t group = 1) {
  std::smatch found;
  std::regex_search(text, found, std::regex(pattern.begin(), pattern.end(), std::regex::icase));
  return std::string(trim(found.str(group)));
}

std::optional<DateTime> find_date(const std::string& text, const Vendor& vendor) {
  const TitlePatterns& patterns = vendor.titles;
  const std::string written = captured(text, patterns.date) + ' ' + captured(text, patterns.clock);
  if (patterns.days_left.empty()) {
    // A time in a zone that is not known could be hours out.
    const auto date = parse_date(written, vendor.date_order);
    return date && date->time_of_day && !date->zone ? std::nullopt : date;
  }
  const auto expiry = parse_date(captured(text, patterns.days_left), {});
  const auto days = parse_number<short>(captured(text, patterns.days_left, 2));
  if (!expiry || !days) return std::nullopt;
  const DateTime day{expiry->day - std::chrono::days(*days)};
  for (const DateOrder order : {DateOrder::month_first, DateOrder::day_first}) {
    const auto date = parse_date(written, order);
    if (date && date->day == day.day) return date;
  }
  return day;
}

}  // namespace

Titles read_titles(const CsvBlock& start, std::size_t count, const Vendor& vendor) {
  if (vendor.titles.date.empty()) return {};
  const std::string text = joined_by_tabs(start, count);
  const std::string spot = captured(text, vendor.titles.spot);
  constexpr std::string_view night_indexes =
      R"((\^SPX|\^XSP|\^VIX|500 INDEX|MINI SPX|VOLATILITY INDEX))";
  return {looks_like_number(spot) ? std::optional(spot) : std::nullopt, find_date(text, vendor),
          !captured(text, night_indexes).empty()};
}

}  // namespace clproof::options
