#pragma once

#include "options/books/schema.hpp"

namespace clproof::options {

/// Settles a schema's decimal mark, date order, clock, constants and width from the first rows.
/// Throws InputError, naming the flag that settles it, where they leave doubt.
void settle_conventions(Schema& schema, const CsvBlock& rows, char delimiter);

}  // namespace clproof::options
