#pragma once

#include "books/plan.hpp"

namespace clproof {

/// Settles a plan's decimal mark, date order, units, constants and width from the first rows.
/// Throws InputError, naming the flag that settles it, where they leave doubt.
void settle_conventions(Plan& plan, const CsvBlock& start, char delimiter,
                        const BookSettings& settings);

}  // namespace clproof
