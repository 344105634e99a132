#pragma once

#include <nanobind/nanobind.h>

namespace clproof {

/// Adds the functions that turn a column of words into signs, with no Python object for each row.
void define_type_columns(nanobind::module_& module);

}  // namespace clproof
