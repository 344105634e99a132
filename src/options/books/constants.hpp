#pragma once

#include "options/books/schema.hpp"

#include <string>

namespace clproof::options {

/// Reads the values that flags and titles give, once the schema has its decimal mark and market.
void parse_constants(Schema& schema);

/// Each throws an InputError that names the flag which settles the doubt.
[[noreturn]] void refuse_decimal_mark(const std::string& number);
[[noreturn]] void refuse_date_order(const std::string& date);

}  // namespace clproof::options
