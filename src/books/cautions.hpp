#pragma once

#include "books/plan.hpp"

namespace clproof {

/// Adds a notice for each sign that a book, though it can be priced, means something else.
void add_cautions(Plan& plan, const CsvBlock& start);

}  // namespace clproof
