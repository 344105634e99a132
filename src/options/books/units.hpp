#pragma once

#include "options/books/schema.hpp"

namespace clproof {

/// Settles which columns are in percent, scaled or in coin, from a book's first rows. Throws
/// InputError, naming the flag that settles it, where they leave doubt.
void settle_units(Plan& plan, const CsvBlock& rows);

}  // namespace clproof
