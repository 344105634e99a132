#pragma once

#include <nanobind/nanobind.h>

namespace clproof::kernels {

/// Adds `check` and `bench`, their `Options`, and `Keys`, the compiled half of clproof.Kernel.
void define_checking(nanobind::module_& module);

}  // namespace clproof::kernels
