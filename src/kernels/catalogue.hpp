#pragma once

#include "harness/catalogue.hpp"
#include "harness/tune/tunable.hpp"
#include "kernels/request.hpp"

// A user's kernel as a case of `check`, a benchmark of `bench` and a tunable of `tune`.

namespace clproof::kernels {

CaseInfo case_of(const ChosenKernel& kernel);
/// Its unit is FLOP or B if the description counts either, and otherwise runs.
Benchmark benchmark_of(const ChosenKernel& kernel);
/// The kernel must outlive the tunable.
Tunable tunable_of(const ChosenKernel& kernel);

/// The functions with which a worker process runs those.
Catalogue catalogue();

}  // namespace clproof::kernels
