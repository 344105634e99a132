#include "kernels/calls.hpp"

#include "core/base/option_error.hpp"
#include "core/base/text.hpp"
#include "harness/workers/isolated_worker.hpp"
#include "kernels/catalogue.hpp"
#include "kernels/worker/jobs.hpp"
#include "kernels/worker_command.hpp"

#include <algorithm>
#include <cmath>

namespace clproof::kernels {
namespace {

void require_valid(const KernelOptions& options) {
  constexpr std::size_t max_jobs = 256;
  const auto require_seconds = [](const char* option, double seconds) {
    if (!std::isfinite(seconds) || seconds <= 0)
      throw OptionError("", option, " must be a number of seconds above 0");
  };
  require_seconds("timeout", options.timeout.value_or(1));
  require_seconds("budget", options.budget.value_or(1));
  if (options.evaluations == 0U) throw OptionError("", "evaluations", " must be 1 or more");
  if (options.jobs == 0U || options.jobs > max_jobs)
    throw OptionError("", "jobs", " must be from 1 to " + std::to_string(max_jobs));
}

ChosenKernel choose_only_kernel(KernelDescription description, const KernelOptions& options,
                                const Observer& observer) {
  // The caller's functions may be slow, and a space may have millions of points.
  if (auto& functions = description.constraint_functions; !functions.empty()) {
    functions.insert(functions.begin(), [stop = observer.stop](const Macros& /*macros*/) {
      if (stop.stop_requested()) throw Cancelled();
      return true;
    });
  }
  const std::string name = "kernel/" + description.call.kernel;
  ChosenKernel kernel = choose_kernel(name, std::move(description), options);
  for (const auto& [parameter, value] : options.settings) {
    if (!kernel.settings.contains(parameter))
      throw OptionError("", "settings", ": the kernel has no parameter " + quote(parameter));
  }
  return kernel;
}

}  // namespace

Device device_of(const KernelOptions& options) {
  return options.device ? *options.device : default_device();
}

CheckRequest check_request(const KernelOptions& options) {
  require_valid(options);
  // Neither C++ nor Python reports whether the optimiser is to blame.
  CheckRequest request{.journal = options.resume, .diagnose = false};
  RunSettings& settings = request.settings;
  settings.worker_command = installed_worker_command();
  settings.flags = options.compiler_flags;
  settings.seed = options.seed.value_or(settings.seed);
  settings.jobs = options.jobs.value_or(settings.jobs);
  settings.timeout = options.timeout.value_or(settings.timeout);
  return request;
}

BenchRequest bench_request(const KernelOptions& options) {
  require_valid(options);
  BenchRequest request{.worker_command = installed_worker_command()};
  request.build.flags = options.compiler_flags;
  request.timeout = options.timeout.value_or(request.timeout);
  return request;
}

CaseResult check_kernel(KernelDescription description, const KernelOptions& options,
                        const Observer& observer) {
  CheckRequest request = check_request(options);
  request.cases = {case_of(choose_only_kernel(std::move(description), options, observer))};
  const CheckResults run = check(request, device_of(options), observer);
  if (run.results.empty()) throw Cancelled();
  return run.results[0];
}

Measurement bench_kernel(KernelDescription description, const KernelOptions& options,
                         const std::vector<Benchmark>& peaks, const Observer& observer) {
  BenchRequest request = bench_request(options);
  request.benchmarks = {
      benchmark_of(choose_only_kernel(std::move(description), options, observer))};
  request.peaks = peaks;
  const BenchResults run = bench(request, device_of(options), observer);
  if (run.measurements.empty()) throw Cancelled();
  return run.measurements.back();
}

std::vector<std::string> run_kernel(KernelDescription description, const KernelOptions& options,
                                    const std::filesystem::path& folder, const Observer& observer) {
  constexpr double min_build_timeout = 120;
  const RunSettings settings = check_request(options).settings;
  const Benchmark kernel =
      benchmark_of(choose_only_kernel(std::move(description), options, observer));
  const Device device = device_of(options);
  if (const auto reason = skip_reason(kernel.requirements, device)) throw UnavailableError(*reason);
  const ComputeOutputsJob job{DeviceAddress::of(device), settings.flags, settings.seed,
                              kernel.definition, folder};
  const Reply reply =
      IsolatedWorker(settings.worker_command)
          .call(job, {settings.timeout, std::max(settings.timeout, min_build_timeout)},
                observer.stop);
  if (reply.result) return *reply.result;
  require_device_fault(reply.fault);
  throw Error(reply.fault.detail);
}

TuneResults tune_kernel(KernelDescription description, const KernelOptions& options,
                        const Observer& observer) {
  require_valid(options);
  const TuneRequest request{.worker_command = installed_worker_command(),
                            .flags = options.compiler_flags,
                            .jobs = options.jobs.value_or(default_jobs()),
                            .timeout = options.timeout,
                            .budget_seconds = options.budget,
                            .max_evaluations = options.evaluations,
                            .journal = options.resume};
  const ChosenKernel kernel = choose_only_kernel(std::move(description), options, observer);
  return tune(tunable_of(kernel), request, device_of(options), observer);
}

}  // namespace clproof::kernels
