#pragma once

#include "harness/catalogue.hpp"
#include "kernels/request.hpp"

// A user's kernel as a case of `check`, a benchmark of `bench` and a tunable of `tune`.

namespace clproof {

/// `flags` are the run's compiler options, which decide what headers the kernel reads.
CaseInfo case_of(const ChosenKernel& kernel, const std::string& flags);
/// Its unit is FLOP or B if the file counts either, and otherwise runs.
Benchmark benchmark_of(const ChosenKernel& kernel);
/// The kernel must outlive it.
Tunable tunable_of(const ChosenKernel& kernel, const std::string& flags);

/// In the worker.
Measurement measure_kernel(const std::string& definition, TestContext& context,
                           BenchmarkContext& bench);

namespace kernels {
/// What a worker needs to run those.
Catalogue catalogue();
}  // namespace kernels

}  // namespace clproof
