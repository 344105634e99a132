#pragma once

#include "options/books/schema.hpp"

namespace clproof::options {

/// Gives each field its column, flag or title, from a book's first rows. Throws InputError, naming
/// the flags that would help, if the book lacks an input.
void choose_sources(Schema& schema, const CsvBlock& rows);

}  // namespace clproof::options
