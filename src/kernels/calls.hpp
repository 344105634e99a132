#pragma once

#include <clproof/kernel_test.hpp>
#include "harness/bench/bench.hpp"
#include "harness/check/check.hpp"
#include "harness/tune/tune.hpp"
#include "kernels/description/description.hpp"

#include <filesystem>
#include <string>
#include <vector>

// `check`, `bench` and `tune` as C++ and Python call them: with KernelOptions, and with workers of
// the installed clproof program. Each function throws InputError for a mistake of the caller's.

namespace clproof::kernels {

Device device_of(const KernelOptions& options);
/// A request with no cases yet.
CheckRequest check_request(const KernelOptions& options);
/// A request with no benchmarks yet.
BenchRequest bench_request(const KernelOptions& options);

// These three throw Cancelled if they are stopped before they have a result.
CaseResult check_kernel(KernelDescription description, const KernelOptions& options,
                        const Observer& observer);
/// The kernel is compared with those of the `peaks` that limit it.
Measurement bench_kernel(KernelDescription description, const KernelOptions& options,
                         const std::vector<Benchmark>& peaks, const Observer& observer);
/// Runs the kernel once, writes each output to NAME.npy in the folder, and gives their names.
/// Throws Error if the kernel does not build, crashes, hangs, or writes where it must not.
std::vector<std::string> run_kernel(KernelDescription description, const KernelOptions& options,
                                    const std::filesystem::path& folder, const Observer& observer);

TuneResults tune_kernel(KernelDescription description, const KernelOptions& options,
                        const Observer& observer);

}  // namespace clproof::kernels
