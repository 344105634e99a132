#pragma once

#include <nanobind/nanobind.h>

namespace clproof::options {

/// Adds the pricer, the reader of books, and the functions below.
void define_pricing(nanobind::module_& module);

/// Adds the functions that turn a column of words into signs, with no Python object for each row.
void define_type_columns(nanobind::module_& module);

}  // namespace clproof::options
