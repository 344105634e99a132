#include "options/books/cells.hpp"

#include "core/base/text.hpp"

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

}  // namespace

std::optional<OptionType> parse_option_type(std::string_view text) {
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

std::optional<OptionType> parse_option_type(std::string_view text, const TypeWords& words) {
  if (!words.call.empty()) {
    const std::string word = lower_case(trim(text));
    if (word == words.call) return OptionType::call;
    if (word == words.put) return OptionType::put;
  }
  return parse_option_type(text);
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

}  // namespace clproof::options
