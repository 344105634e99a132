#pragma once

#include "options/books/schema.hpp"

namespace clproof::options {

/// Settles which columns are in percent, scaled or in coin, from a book's first rows. Throws
/// InputError, naming the flag that settles it, where they leave doubt.
void settle_units(Schema& schema, const CsvBlock& rows);

}  // namespace clproof::options
