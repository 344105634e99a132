#include "kernels/timing.hpp"

#include "harness/bench/measurement_json.hpp"
#include "harness/check/runner.hpp"
#include "harness/check/worker.hpp"
#include "harness/workers/isolated_worker.hpp"
#include "harness/workers/server.hpp"
#include "kernels/kernel_run.hpp"

namespace clproof {
namespace {

struct MeasureKernelJob {
  static constexpr const char* name = "measure kernel";
  using Result = Measurement;

  DeviceAddress device;
  std::string flags;
  KernelRequest request;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MeasureKernelJob, device, flags, request)

// Gives the work of one run, in the unit that it sets.
double describe_work(Benchmark& benchmark, const KernelRun& run, const BuiltKernel& built) {
  const KernelFile& file = run.file();
  Calculator calculator(file);
  calculator.set(run.default_macros());
  const auto amount_of = [&](const std::optional<Formula>& work) {
    return work ? static_cast<double>(calculator.value(*work).rounded()) : 0;
  };
  const double flops = amount_of(file.flops);
  const double bytes = amount_of(file.bytes);
  benchmark.unit = file.flops ? "FLOP" : "B";
  if (!file.flops && !file.bytes) {
    benchmark.unit = "runs";
    return 1;
  }
  // The bytes are taken to be read and written in the proportion of the buffers that are.
  double read = 0;
  double written = 0;
  bool doubles = false;
  for (const PlanBuffer& buffer : built.plan.buffers) {
    const auto size = static_cast<double>(buffer.size() * size_of(buffer.type));
    if (!buffer.initial.empty()) read += size;
    if (buffer.use != PlanBuffer::Use::input) written += size;
    doubles |= buffer.type == ScalarType::float64;
  }
  const double amount = file.flops ? flops : bytes;
  benchmark.cost = {.read_bytes = bytes / amount * read / (read + written),
                    .written_bytes = bytes / amount * written / (read + written),
                    .instructions = flops / amount,
                    .instruction_ceiling = doubles ? "arithmetic/fp64" : "arithmetic/fp32"};
  return amount;
}

Measurement measure_kernel(const MeasureKernelJob& job, Server& server) {
  TestContext context(server.context(job.device), job.flags, default_check_seed,
                      watcher_for(server));
  KernelRun run(job.request, context);
  BuiltKernel built = run.build(run.default_macros());
  const PlanResult verified = run.verify(built, true);
  if (!verified.passed())
    return {.outcome = Measurement::Outcome::wrong, .detail = verified.verdict.worst};

  Benchmark benchmark;
  const double amount = describe_work(benchmark, run, built);
  benchmark.prepare = [&](BenchmarkContext& /*bench*/) {
    return Trial{amount, [&] { return run.time(built); }, [&] { return run.judge(built).verdict; }};
  };
  BenchmarkContext bench{.context = server.context(job.device),
                         .heartbeat = server.occasional_heartbeat()};
  server.heartbeat(Phase::launch);
  Measurement measurement = measure(benchmark, bench);
  if (measurement.outcome == Measurement::Outcome::measured) measurement.detail = verified.remark;
  return measurement;
}

}  // namespace

std::vector<Measurement> measure_kernels(const std::vector<ChosenKernel>& kernels,
                                         const Device& device,
                                         const std::vector<std::string>& command,
                                         const std::string& flags, double timeout) {
  IsolatedWorker worker(command);
  std::vector<Measurement> measurements;
  for (const ChosenKernel& kernel : kernels) {
    Measurement measurement{.outcome = Measurement::Outcome::skipped};
    if (const auto reason = skip_reason(requirements_of(kernel.file), device)) {
      measurement.detail = *reason;
    } else {
      const Reply reply = worker.call(
          MeasureKernelJob{DeviceAddress::of(device), flags, kernel.request}, {timeout, timeout});
      if (!reply.result) require_device_fault(reply.fault);
      measurement = reply.result.value_or(
          Measurement{.outcome = Measurement::Outcome::wrong, .detail = reply.fault.detail});
      // A wrong kernel may have damaged the process.
      if (measurement.outcome == Measurement::Outcome::wrong) worker.reset();
    }
    measurement.name = kernel.name;
    measurements.push_back(measurement);
  }
  return measurements;
}

void serve_kernel_timing(Server& server) {
  server.handle<MeasureKernelJob>(
      [&server](const MeasureKernelJob& job) { return measure_kernel(job, server); });
}

}  // namespace clproof
