#pragma once

#include "options/books/schema.hpp"

#include <cstddef>
#include <string>
#include <vector>

namespace clproof::options {

// The steps of `infer_schema`. Each looks at the schema's sample. Where that is ambiguous or lacks
// an input, it throws an InputError that names the flag to give.

/// Finds what each column may mean.
void match_columns(Schema& schema);

/// Gives each field its column, flag or title.
void choose_sources(Schema& schema);

/// Finds the decimal mark, the date order, the market and the width of a row, and parses constants.
void infer_conventions(Schema& schema, char delimiter);

/// Finds which columns are in percent, scaled or in coin.
void infer_units(Schema& schema);

/// Finds whether the quotes form chains, and the units that put-call parity shows.
void infer_chains(Schema& schema);

/// Warns of each flag that is not used, and refuses a column that results need but cannot use.
void report_unused_inputs(Schema& schema);

// What those steps ask about a column.

/// Whether a flag or the vendor's layout has said that the column is not to be matched.
bool is_excluded(const Schema& schema, std::size_t column);

/// What a column holds can overrule its header: "Underlying" is often a ticker.
bool may_hold(const Schema& schema, Field field, std::size_t column);

/// The columns that may hold a field, best first.
std::vector<std::size_t> candidates_for(const Schema& schema, Field field);

/// Throws InputError with `cause`, and the whole header, from which the user must pick a column.
[[noreturn]] void refuse_with_header(const Schema& schema, const std::string& cause);

}  // namespace clproof::options
