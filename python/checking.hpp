#pragma once

#include "harness/bench/measurement.hpp"
#include "harness/check/case.hpp"

#include <nanobind/nanobind.h>

namespace clproof::kernels {

/// The fields of a clproof.Case, by name.
nanobind::dict fields_of(const CaseResult& result);
/// The fields of a clproof.Benchmark, by name.
nanobind::dict fields_of(const Measurement& result);

/// Adds `Options`, `check` and `bench`.
void define_checking(nanobind::module_& module);
/// Adds `Description`, the compiled half of clproof.Kernel.
void define_kernel(nanobind::module_& module);

}  // namespace clproof::kernels
