#pragma once

#include <string>
#include <string_view>

namespace clproof {

/// Appends text as one cell, quoted if need be. What a spreadsheet would run as a formula gets a
/// leading apostrophe.
void append_cell(std::string& line, std::string_view text);

/// Appends the shortest text that reads back as exactly `value`; nothing for a NaN.
void append_number(std::string& line, double value);

}  // namespace clproof
