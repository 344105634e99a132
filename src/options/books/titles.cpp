#include "options/books/titles.hpp"

#include "core/base/text.hpp"
#include "options/csv/numbers.hpp"

#include <algorithm>
#include <array>
#include <string_view>

namespace clproof::options {
namespace {

// What follows `label` in the first cell that has it.
std::optional<std::string> text_after(std::string_view label, const CsvBlock& titles) {
  for (std::size_t index = 0; index < titles.size(); ++index) {
    for (std::size_t cell = 0; cell < titles[index].size(); ++cell) {
      const std::string_view text = titles[index][cell];
      const std::size_t at = text.find(label);
      if (at != std::string::npos) return std::string(trim(text.substr(at + label.size())));
    }
  }
  return std::nullopt;
}

std::optional<std::string> if_number(std::string_view text) {
  return looks_like_number(text) ? std::optional<std::string>(trim(text)) : std::nullopt;
}

bool trades_at_night(const CsvBlock& titles) {
  constexpr auto names = std::to_array<std::string_view>(
      {"^SPX", "^XSP", "^VIX", "S&P 500 INDEX", "MINI SPX", "VOLATILITY INDEX"});
  return std::ranges::any_of(
      names, [&](std::string_view name) { return text_after(name, titles).has_value(); });
}

// From "19 FEB 27  (35)  100": the expiry, less the days that are left.
std::optional<std::chrono::sys_days> day_by_heading(std::string_view heading) {
  const std::vector<std::string> parts = split(heading, "()");
  if (parts.size() < 2) return std::nullopt;
  const auto expiry = parse_typed_date(parts[0], {});
  const auto days = parse_number<short>(parts[1]);
  if (!expiry || !days) return std::nullopt;
  return expiry->day - std::chrono::days(*days);
}

}  // namespace

Titles read_cboe_titles(const CsvBlock& titles) {
  return {text_after("Last:", titles),
          parse_typed_date(text_after("Date:", titles).value_or(""), {}), trades_at_night(titles)};
}

Titles read_old_cboe_titles(const CsvBlock& titles) {
  for (std::size_t index = 1; index < titles.size(); ++index) {
    if (titles[index][0].find('@') == std::string::npos) continue;
    return {if_number(titles[index - 1][1]), parse_typed_date(titles[index][0], {}),
            trades_at_night(titles)};
  }
  return {};
}

Titles read_thinkorswim_titles(const CsvBlock& titles) {
  Titles found;
  for (std::size_t index = 1; index < titles.size(); ++index) {
    for (std::size_t cell = 0; cell < titles[index - 1].size() && !found.spot; ++cell) {
      if (lower_case(trim(titles[index - 1][cell])) == "last")
        found.spot = if_number(titles[index][cell]);
    }
  }
  // The title has the user's own clock and order of dates, so only the heading can give the day.
  const auto day = titles.size() > 0 ? day_by_heading(titles[titles.size() - 1][0]) : std::nullopt;
  if (!day) return found;
  found.date = TypedDate{*day};
  for (const DateOrder order : {DateOrder::month_first, DateOrder::day_first}) {
    const auto saved = parse_typed_date(text_after(" on ", titles).value_or(""), order);
    if (saved && saved->day == *day) found.date = saved;
  }
  return found;
}

}  // namespace clproof::options
