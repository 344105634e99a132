#pragma once

#include <clproof/pricing.hpp>
#include "options/books/markets.hpp"
#include "options/csv/dates.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace clproof::options {

/// A book's own words for the types, in lower case. They are empty if it has none.
struct TypeWords {
  std::string call;
  std::string put;
};

std::optional<OptionType> parse_option_type(std::string_view text);
/// The book's words come before the usual ones.
std::optional<OptionType> parse_option_type(std::string_view text, const TypeWords& words);

std::optional<ExerciseStyle> parse_exercise_style(std::string_view text);

/// Whether it names a style, even one that clproof does not value, such as Bermudan.
bool looks_like_style(std::string_view text);

/// A time of day; or the market's open for "AM" or a true flag, and its close for "PM" or a false.
std::optional<ClockTime> parse_settlement(std::string_view text, const Market& market);

}  // namespace clproof::options
