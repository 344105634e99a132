#pragma once

#include "books/plan.hpp"

#include <string>
#include <string_view>

namespace clproof {

/// Whether a cell is one under any convention.
bool looks_like_number(std::string_view cell);
bool looks_like_date(std::string_view cell);

/// A Source's constant from a flag or title. `origin` names it in the InputError for a bad one.
double parse_constant(Field field, const std::string& text, const std::string& origin,
                      const BookSettings& settings);

/// Settles a plan's decimal mark, date order and units from the evidence of the first rows.
/// Throws InputError, naming the flag that settles it, where they leave doubt.
void settle_conventions(Plan& plan, const CsvBlock& start, char delimiter,
                        const BookSettings& settings);

}  // namespace clproof
