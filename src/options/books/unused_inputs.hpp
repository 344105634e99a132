#pragma once

#include "options/books/columns.hpp"
#include "options/books/schema.hpp"

namespace clproof::options {

/// Adds a notice for each flag and column that a user might expect to be read, but that is not.
void report_unused_inputs(Schema& schema, const HeaderColumns& columns, const CsvBlock& rows);

}  // namespace clproof::options
