#pragma once

#include "options/books/columns.hpp"
#include "options/books/schema.hpp"

namespace clproof {

/// Adds a notice for each flag and column that a user might expect to be read, but that is not.
void mention_what_is_passed_over(Plan& plan, const HeaderColumns& columns, const CsvBlock& rows);

}  // namespace clproof
