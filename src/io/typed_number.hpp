#pragma once

#include <optional>
#include <string_view>

namespace clproof {

enum class DecimalMark : char { point = '.', comma = ',' };

/// A finite number as people write it: with grouped digits, a currency sign, a minus in any of its
/// forms, or a percent sign. With `percent`, a bare number is a percentage too. Percentages are
/// scaled in decimal, so "20.1%" is exactly what "0.201" is.
std::optional<double> parse_typed_number(std::string_view text, DecimalMark mark,
                                         bool percent = false);

/// Whether it is one with either mark.
bool looks_like_number(std::string_view text);

bool has_currency_sign(std::string_view text);

/// Whether a cell says "no value": empty, a dash, "N/A" and the like.
bool is_missing(std::string_view text);

}  // namespace clproof
