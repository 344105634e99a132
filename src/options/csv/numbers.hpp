#pragma once

#include <fast_float/fast_float.h>

#include <cmath>
#include <limits>
#include <optional>
#include <string_view>

namespace clproof::options {

enum class DecimalMark : char { point = '.', comma = ',' };

/// The usual case of `parse_formatted_number`, many times quicker: a normal number with no percent
/// sign, spaces or other marks. Anything else gives NaN.
/// The parser is inlined, so that its tests of the format fold away.
[[gnu::flatten]] inline double parse_plain_number(std::string_view text, DecimalMark mark) {
  double value = 0;
  const auto [end, error] = fast_float::from_chars_advanced(
      text.data(), text.data() + text.size(), value,
      fast_float::parse_options(fast_float::chars_format::general, static_cast<char>(mark)));
  const bool whole = error == std::errc{} && end == text.data() + text.size();
  return whole && (std::isnormal(value) || text == "0") ? value
                                                        : std::numeric_limits<double>::quiet_NaN();
}

/// A finite number as people write it: with grouped digits, a currency sign, a minus in any of its
/// forms, or a percent sign. With `percent`, a bare number is a percentage too. Percentages are
/// scaled in decimal, so "20.1%" is exactly what "0.201" is.
std::optional<double> parse_formatted_number(std::string_view text, DecimalMark mark,
                                             bool percent = false);

/// Whether it is a number with either mark.
bool looks_like_number(std::string_view text);

bool has_currency_sign(std::string_view text);

/// Whether a cell says "no value": empty, a dash, "N/A" and the like.
bool is_missing(std::string_view text);

}  // namespace clproof::options
