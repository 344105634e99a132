#pragma once

#include "options/csv/csv_block.hpp"

#include <string>
#include <string_view>

namespace clproof::options {

/// Appends text as one cell, quoted if need be. What a spreadsheet would run as a formula gets a
/// leading apostrophe.
void append_cell(std::string& line, std::string_view text);

/// Whether `append_cell` would leave each of a record's cells as it is.
bool is_plain(const CsvBlock::Record& record);
/// A much quicker `is_plain` for a whole block. It may return false for a block that is plain.
bool is_surely_plain(const CsvBlock& block);

/// Appends the shortest text that reads back as exactly `value`; nothing for a NaN.
void append_number(std::string& line, double value);

}  // namespace clproof::options
