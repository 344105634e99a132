#pragma once

#include "options/books/columns.hpp"
#include "options/books/schema.hpp"

#include <string>

namespace clproof::options {

// The steps of `infer_schema`. Each looks at a book's first rows. Where those are ambiguous or lack
// an input, it throws an InputError that names the flag to give.

/// Gives each field its column, flag or title.
void choose_sources(Schema& schema, const CsvBlock& rows);

/// Adds a notice for each flag and column that a user might expect to be read, but that is not.
void report_unused_inputs(Schema& schema, const HeaderColumns& columns, const CsvBlock& rows);

/// Finds the decimal mark, the date order, the market and the width of a row, and parses constants.
void infer_conventions(Schema& schema, const CsvBlock& rows, char delimiter);

/// Parses the values that flags and titles give. It needs the decimal mark and the market.
void parse_constants(Schema& schema);

/// Finds which columns are in percent, scaled or in coin.
void infer_units(Schema& schema, const CsvBlock& rows);

[[noreturn]] void refuse_decimal_mark(const std::string& number);
[[noreturn]] void refuse_date_order(const std::string& date);

}  // namespace clproof::options
