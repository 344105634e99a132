#pragma once

#include <clproof/kernel_test.hpp>
#include "harness/bench/bench.hpp"
#include "harness/check/check.hpp"
#include "harness/tune/tune.hpp"
#include "harness/workers/messages.hpp"
#include "kernels/description/keys.hpp"
#include "kernels/request.hpp"

// `check`, `bench` and `tune` as C++ and Python call them: with KernelOptions, and with workers of
// the installed clproof program. Each function throws InputError for a mistake of the caller's.

namespace clproof::kernels {

/// Making a Device loads its driver, so Python names each by its address instead.
struct CallOptions : KernelOptions {
  std::optional<DeviceAddress> address;
  std::optional<DeviceAddress> reference_address;
};

/// The words that start a worker process. Throws UnavailableError if the program is missing.
std::vector<std::string> installed_worker_command();

// A worker describes each device that the caller has not loaded, so these may throw Cancelled.
DescribedDevice device_of(const CallOptions& options, const Observer& observer);
KernelChoices choices_of(const CallOptions& options, const Observer& observer);

/// A request with no cases yet.
CheckRequest check_request(const KernelOptions& options);
/// A request with no benchmarks yet.
BenchRequest bench_request(const KernelOptions& options);

// These three throw Cancelled if they are stopped before they have a result.
CaseResult check_kernel(const KernelKeys& keys, const CallOptions& options,
                        const Observer& observer);
/// The kernel is compared with those of the `peaks` that limit it.
Measurement bench_kernel(const KernelKeys& keys, const CallOptions& options,
                         const std::vector<Benchmark>& peaks, const Observer& observer);
/// Runs the kernel once, writes each output to NAME.npy in the folder, and gives their names.
/// Throws Error if the kernel does not build, crashes, hangs, or writes where it must not.
std::vector<std::string> run_kernel(const KernelKeys& keys, const CallOptions& options,
                                    const std::filesystem::path& folder, const Observer& observer);

/// A finding as C++ and Python give it.
KernelFinding public_form(const Finding& finding);

TuneResults tune_kernel(const KernelKeys& keys, const CallOptions& options,
                        const Observer& observer);

}  // namespace clproof::kernels
