#include "kernels/worker/jobs.hpp"
#include "kernels/worker/kernel_run.hpp"

namespace clproof::kernels {
namespace {

// Gives the work of one run, in the unit that it sets.
double describe_work(Benchmark& benchmark, const KernelRun& run, const BuiltKernel& built) {
  const KernelDescription& description = run.request().description;
  ExpressionEvaluator evaluator(description);
  evaluator.set(built.macros);
  const auto amount_of = [&](const std::optional<Formula>& work) {
    return work ? static_cast<double>(evaluator.value(*work).rounded()) : 0;
  };
  const double flops = amount_of(description.flops);
  const double bytes = amount_of(description.bytes);
  benchmark.unit = description.flops ? "FLOP" : "B";
  if (!description.flops && !description.bytes) {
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
  const double amount = description.flops ? flops : bytes;
  benchmark.cost = {.read_bytes = bytes / amount * read / (read + written),
                    .written_bytes = bytes / amount * written / (read + written),
                    .instructions = flops / amount,
                    .instruction_ceiling = doubles ? "arithmetic/fp64" : "arithmetic/fp32"};
  return amount;
}

}  // namespace

Measurement measure_kernel(const std::string& definition, TestContext& context,
                           BenchmarkContext& bench) {
  KernelRun run(KernelRequest::of(definition), context);
  BuiltKernel built = run.build(run.request().macros);
  const PlanResult verified = run.verify(built, true);
  if (!verified.passed()) return {.status = ResultStatus::fail, .detail = verified.verdict.worst};

  Benchmark benchmark;
  const double amount = describe_work(benchmark, run, built);
  benchmark.prepare = [&](BenchmarkContext& /*bench*/) {
    return Trial{amount, [&] { return run.time(built); }, [&] { return run.judge(built).verdict; }};
  };
  // The scale does not shrink a user's kernel, so it must not shorten its timing.
  BenchmarkContext unscaled{.context = bench.context, .heartbeat = bench.heartbeat};
  context.announce(Phase::launch);
  Measurement measurement = measure(benchmark, unscaled);
  if (measurement.passed()) measurement.detail = verified.remark;
  return measurement;
}

}  // namespace clproof::kernels
