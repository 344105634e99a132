#include "kernels/calls.hpp"

#include "core/base/option_error.hpp"
#include "harness/workers/device_json.hpp"
#include "harness/workers/isolated_worker.hpp"
#include "kernels/catalogue.hpp"
#include "kernels/worker/jobs.hpp"

#include <dlfcn.h>

#include <cmath>

namespace clproof::kernels {
namespace {

std::filesystem::path find_library() noexcept {
  static constexpr char address_in_library = 0;
  Dl_info library{};
  dladdr(&address_in_library, &library);
  std::error_code ignored;
  return std::filesystem::absolute(library.dli_fname, ignored);
}

// The loader's path may be relative, so it is resolved before the program can change folder.
const std::filesystem::path library_path = find_library();

// However short a launch's timeout is, a driver gets this long to load or to build.
constexpr double driver_timeout = 120;

template <class Job>
Job::Result call_worker(const Job& job, double timeout, const Observer& observer,
                        const std::string& prefix = "") {
  const Reply reply = IsolatedWorker(installed_worker_command())
                          .call(job, {timeout, std::max(timeout, driver_timeout)}, observer.stop);
  if (reply.result) return *reply.result;
  require_device_fault(reply.fault);
  if (reply.fault.kind == Fault::Kind::unavailable) throw UnavailableError(reply.fault.detail);
  throw Error(prefix + reply.fault.detail);
}

DescribedDevice described(const std::optional<Device>& loaded,
                          const std::optional<DeviceAddress>& address, const Observer& observer) {
  if (loaded) return *loaded;
  ListDevicesJob job;
  if (address) job.choice = {.platform = address->platform, .device = address->device};
  return call_worker(job, driver_timeout, observer, "listing the devices: ").front();
}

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

ChosenKernel choose_only_kernel(const KernelKeys& keys, const CallOptions& options,
                                const Observer& observer) {
  KernelDescription description = describe_kernel(keys);
  // The caller's functions may be slow, and a space may have millions of points.
  if (auto& functions = description.constraint_functions; !functions.empty()) {
    functions.insert(functions.begin(), [stop = observer.stop](const Macros& /*macros*/) {
      if (stop.stop_requested()) throw Cancelled();
      return true;
    });
  }
  const std::string name = "kernel/" + description.call.kernel;
  ChosenKernel kernel = choose_kernel(name, std::move(description), choices_of(options, observer));
  for (const auto& [parameter, value] : options.settings) {
    if (!kernel.settings.contains(parameter))
      throw OptionError("", "settings", ": the kernel has no parameter " + quote(parameter));
  }
  return kernel;
}

}  // namespace

std::vector<std::string> installed_worker_command() {
  const std::filesystem::path folder = weakly_canonical(library_path).parent_path();
  // These are the layouts of the Python package, of a build, and of an installation.
  for (const char* programs : {".", "bin", CLPROOF_PROGRAMS_FROM_LIBRARY}) {
    const std::filesystem::path path = folder / programs / "clproof";
    if (is_regular_file(path)) return {path, "worker"};
  }
  throw UnavailableError(
      "kernels run in worker processes of the clproof program, which is not installed with " +
      quote(library_path.string()));
}

DescribedDevice device_of(const CallOptions& options, const Observer& observer) {
  return described(options.device, options.address, observer);
}

KernelChoices choices_of(const CallOptions& options, const Observer& observer) {
  KernelChoices choices{options.settings, options.compiler_flags, {}, options.cold_cache};
  if (options.reference_device || options.reference_address)
    choices.reference_device =
        described(options.reference_device, options.reference_address, observer);
  return choices;
}

CheckRequest check_request(const KernelOptions& options) {
  require_valid(options);
  // Neither C++ nor Python reports whether -cl-opt-disable cures a fault.
  CheckRequest request{.journal = options.resume, .diagnose = false};
  RunSettings& settings = request.settings;
  settings.worker_command = installed_worker_command();
  settings.flags = options.compiler_flags;
  settings.seed = options.seed.value_or(settings.seed);
  settings.jobs = options.jobs.value_or(settings.jobs);
  settings.timeout = options.timeout.value_or(settings.timeout);
  settings.sanitizer = {options.sanitize, options.strict};
  return request;
}

BenchRequest bench_request(const KernelOptions& options) {
  require_valid(options);
  BenchRequest request{.worker_command = installed_worker_command()};
  request.build.flags = options.compiler_flags;
  request.timeout = options.timeout.value_or(request.timeout);
  return request;
}

CaseResult check_kernel(const KernelKeys& keys, const CallOptions& options,
                        const Observer& observer) {
  CheckRequest request = check_request(options);
  request.cases = {case_of(choose_only_kernel(keys, options, observer))};
  const CheckResults run = check(request, device_of(options, observer), observer);
  if (run.results.empty()) throw Cancelled();
  return run.results[0];
}

Measurement bench_kernel(const KernelKeys& keys, const CallOptions& options,
                         const std::vector<Benchmark>& peaks, const Observer& observer) {
  BenchRequest request = bench_request(options);
  request.benchmarks = {benchmark_of(choose_only_kernel(keys, options, observer))};
  request.peaks = peaks;
  const BenchResults run = bench(request, device_of(options, observer), observer);
  if (run.measurements.empty()) throw Cancelled();
  return run.measurements.back();
}

std::vector<std::string> run_kernel(const KernelKeys& keys, const CallOptions& options,
                                    const std::filesystem::path& folder, const Observer& observer) {
  const RunSettings settings = check_request(options).settings;
  const Benchmark kernel = benchmark_of(choose_only_kernel(keys, options, observer));
  const DescribedDevice device = device_of(options, observer);
  if (const auto reason = skip_reason(kernel.requirements, device)) throw UnavailableError(*reason);
  const ComputeOutputsJob job{DeviceAddress::of(device), settings.flags, settings.seed,
                              kernel.definition, folder};
  return call_worker(job, settings.timeout, observer);
}

KernelFinding public_form(const Finding& finding) {
  const SourceLine& place = finding.step.place();
  KernelFinding form{std::string(name_of(finding.kind)),
                     std::string(finding.severity()),
                     place.file,
                     place.line,
                     finding.step.work_item,
                     finding.message};
  if (finding.other) form.other_line = finding.other->place().line;
  for (const std::string& line : lines_of({&finding, 1})) form.report += line + '\n';
  return form;
}

TuneResults tune_kernel(const KernelKeys& keys, const CallOptions& options,
                        const Observer& observer) {
  require_valid(options);
  const TuneRequest request{.worker_command = installed_worker_command(),
                            .flags = options.compiler_flags,
                            .jobs = options.jobs.value_or(default_jobs()),
                            .timeout = options.timeout,
                            .budget_seconds = options.budget,
                            .max_evaluations = options.evaluations,
                            .journal = options.resume,
                            .sanitizer = {options.sanitize, options.strict}};
  const ChosenKernel kernel = choose_only_kernel(keys, options, observer);
  return tune(tunable_of(kernel), request, device_of(options, observer), observer);
}

}  // namespace clproof::kernels
