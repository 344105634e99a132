#pragma once

#include "options/books/row_reader.hpp"

#include <cstddef>
#include <string>
#include <vector>

namespace clproof::options {

/// The inputs that a book's output must add, if it is to give the same results with no flags.
std::vector<Field> used_inputs(const Schema& schema);

/// Appends a cell and a comma. It is empty if the row's error leaves the input in doubt.
void append_used_input(std::string& line, Field field, const OptionTable& table, std::size_t row,
                       const RowError* error);

}  // namespace clproof::options
