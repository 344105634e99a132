#include "options/books/cells.hpp"

#include "core/base/text.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace clproof::options {
namespace {

// The words for a call and for a put.
constexpr auto type_words = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"c", "p"},
    {"call", "put"},
    {"calls", "puts"},
    {"ce", "pe"},
    {"认购", "认沽"},
    {"認購", "認沽"},
    {"看涨", "看跌"},
    {"買權", "賣權"},
    {"コール", "プット"},
    {"콜", "풋"},
});

using Parsed = std::optional<ContractSymbol>;
using Day = std::optional<std::chrono::sys_days>;

// The text before the first `separator`, which is taken off with it.
std::string_view take_part(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

unsigned digits_of(std::string_view text) { return parse_number<unsigned>(text).value_or(0); }

// A year of two digits is in this century.
Day day_of(unsigned year, unsigned month, unsigned day) {
  if (year > 9999 || month > 12 || day > 31) return std::nullopt;
  const std::chrono::year_month_day date(
      std::chrono::year(static_cast<int>(year < 100 ? 2000 + year : year)),
      std::chrono::month(month), std::chrono::day(day));
  return date.ok() ? Day(date) : std::nullopt;
}

Day day_of(unsigned digits) { return day_of(digits / 10000, digits / 100 % 100, digits % 100); }

Parsed contract_of(std::string_view root, Day expiry, std::optional<OptionType> type,
                   std::optional<double> strike) {
  if (!expiry || !type || !strike) return std::nullopt;
  if (root.starts_with("O:")) root.remove_prefix(2);
  if (root.starts_with('$') || root.starts_with('^') || root.starts_with('.'))
    root.remove_prefix(1);
  return ContractSymbol{.root = root,
                        .expiry = *expiry,
                        .type = *type,
                        .strike = *strike,
                        .settles_in_the_morning = settles_in_the_morning(root)};
}

// "XYZ270115C00100000": the strike is in thousandths.
Parsed parse_occ(std::string_view text) {
  constexpr std::size_t after_root = 15;
  if (text.size() <= after_root) return std::nullopt;
  const std::string_view rest = text.substr(text.size() - after_root);
  const auto thousandths = parse_number<unsigned>(rest.substr(7));
  if (!thousandths) return std::nullopt;
  return contract_of(trim(text.substr(0, text.size() - after_root)),
                     day_of(digits_of(rest.substr(0, 6))), parse_option_type(rest.substr(6, 1)),
                     *thousandths / 1000.0);
}

// "BTC-26FEB27-60000-C", or "XRP_USDC-5MAR27-0d625-P" with a "d" for the decimal point.
Parsed parse_deribit(std::string_view text) {
  constexpr std::string_view months = "janfebmaraprmayjunjulaugsepoctnovdec";
  const std::string_view root = take_part(text, '-');
  const std::string date = lower_case(take_part(text, '-'));
  if (date.size() != 6 && date.size() != 7) return std::nullopt;
  const std::size_t letters = date.size() - 5;
  const std::size_t month = months.find(date.substr(letters, 3));
  if (month == std::string_view::npos || month % 3 != 0) return std::nullopt;
  std::string strike = lower_case(take_part(text, '-'));
  std::replace(strike.begin(), strike.end(), 'd', '.');
  const Day expiry =
      day_of(digits_of(date.substr(letters + 3)), static_cast<unsigned>(month / 3 + 1),
             digits_of(date.substr(0, letters)));
  Parsed contract =
      contract_of(root, expiry, parse_option_type(text), parse_number<double>(strike));
  if (contract) {
    contract->market = &coin_market;
    contract->quoted_in_cash = root.find('_') != std::string_view::npos;
  }
  return contract;
}

// "SPY|20270115|100.00C", or "$SPX|20270115|5000.00WC" for a weekly.
Parsed parse_barchart(std::string_view text) {
  const std::string_view root = take_part(text, '|');
  const Day expiry = day_of(digits_of(take_part(text, '|')));
  if (text.size() < 2) return std::nullopt;
  const bool weekly = text[text.size() - 2] == 'W';
  Parsed contract =
      contract_of(root, expiry, parse_option_type(text.substr(text.size() - 1)),
                  parse_number<double>(text.substr(0, text.size() - (weekly ? 2 : 1))));
  if (contract && weekly && contract->root != "VIX") contract->settles_in_the_morning = false;
  return contract;
}

// "11 Jan 1075.00 (SPXW1128A1075-E)": root, year, day, a letter for type and month, and strike.
Parsed parse_old_cboe(std::string_view text) {
  take_part(text, '(');
  text = text.substr(0, text.find_first_of("-)"));
  const std::size_t letter = text.find_last_not_of("0123456789.");
  if (letter == std::string_view::npos || letter < 5 || text[letter] < 'A' || text[letter] > 'X')
    return std::nullopt;
  const unsigned code = text[letter] - 'A';
  const unsigned year_and_day = digits_of(text.substr(letter - 4, 4));
  return contract_of(text.substr(0, letter - 4),
                     day_of(year_and_day / 100, code % 12 + 1, year_and_day % 100),
                     code < 12 ? OptionType::call : OptionType::put,
                     parse_number<double>(text.substr(letter + 1)));
}

}  // namespace

std::optional<OptionType> parse_option_type(std::string_view text, const TypeWords& words) {
  if (!words.call.empty()) {
    const std::string own_word = lower_case(trim(text));
    if (own_word == words.call) return OptionType::call;
    if (own_word == words.put) return OptionType::put;
  }
  if (text.size() == 1 ? text[0] == 'C' : text == "call") return OptionType::call;
  if (text.size() == 1 ? text[0] == 'P' : text == "put") return OptionType::put;
  std::string word = lower_case(trim(text));
  if (word.ends_with(" option")) word.resize(word.find(' '));
  for (const auto& [call, put] : type_words) {
    if (word == call) return OptionType::call;
    if (word == put) return OptionType::put;
  }
  return std::nullopt;
}

std::optional<ExerciseStyle> parse_exercise_style(std::string_view text) {
  const std::string word = lower_case(trim(text));
  // Feeds cut the word to any length.
  const auto abbreviates = [&](std::string_view name) {
    return !word.empty() && (name.starts_with(word) || word.starts_with(name));
  };
  if (abbreviates("american")) return ExerciseStyle::american;
  if (abbreviates("european")) return ExerciseStyle::european;
  return std::nullopt;
}

bool looks_like_style(std::string_view text) {
  const std::string word = lower_case(trim(text));
  return parse_exercise_style(word) || word.starts_with("berm") || word == "asian";
}

std::optional<ClockTime> parse_settlement(std::string_view text, const Market& market) {
  const std::string word = lower_case(trim(text));
  if (word == "1" || word == "1.0" || word == "am" || word == "true") return ClockTime{market.open};
  if (word == "0" || word == "0.0" || word == "pm" || word == "false")
    return ClockTime{market.close};
  return parse_clock_time(text);
}

std::optional<ContractSymbol> parse_symbol(std::string_view text) {
  text = trim(text);
  for (const auto parse : {parse_occ, parse_deribit, parse_barchart, parse_old_cboe}) {
    if (const Parsed contract = parse(text)) return contract;
  }
  return std::nullopt;
}

bool is_adjusted(std::string_view root) {
  return root.size() >= 2 && root.find_first_of("0123456789") == root.size() - 1;
}

std::string_view family_of(std::string_view root) {
  if (is_adjusted(root)) root.remove_suffix(1);
  for (const std::string_view series : {"W", "P", "PM", "Q"}) {
    const std::string_view index = root.substr(0, 3);
    if (settles_in_the_morning(index) && root.substr(index.size()) == series) return index;
  }
  return root;
}

}  // namespace clproof::options
