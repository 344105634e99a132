#include "core/runtime/calls.hpp"
#include "kernels/worker/jobs.hpp"
#include "kernels/worker/kernel_run.hpp"

#include <bit>

namespace clproof::kernels {
namespace {

// Gives the work of one run, in the unit that it sets.
double describe_work(Benchmark& benchmark, const KernelRun& run, const BuiltKernel& built) {
  const KernelDescription& description = run.request().description;
  ExpressionEvaluator evaluator(description, built.kernel.macros);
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
    const auto size = static_cast<double>(buffer.bytes());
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

// The compiler cannot know that the memory holds only zeros.
constexpr std::string_view reading_source = R"(
kernel void read_all(global uint4* memory) {
  const uint4 value = memory[get_global_id(0)];
  if (value.x + value.y + value.z + value.w != 0) memory[get_global_id(0)] = 0;
})";

// Gives a function that pushes other data out of a device's caches by reading more than they hold.
// Writing would leave dirty lines, and the next kernel would pay for them.
std::function<void()> cache_flusher(Queue queue) {
  const Device& device = queue.context().device();
  // NVIDIA's driver gives the size of the first level of cache, not the last.
  constexpr std::uint64_t min_bytes = 256 << 20;
  const auto cache = device_value<cl_ulong>(device.handle(), CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
  const std::size_t bytes =
      std::bit_floor(std::min(std::max(min_bytes, 4 * cache), device.info().max_buffer_bytes));
  Buffer<cl_uint4> memory(queue.context(), bytes / sizeof(cl_uint4));
  queue.fill(memory, {});
  Kernel kernel(Program(queue.context(), reading_source, {.cache_directory = {}}), "read_all");
  return
      [=]() mutable { queue.launch(kernel, kernel.exact_range({memory.size()}), memory).wait(); };
}

}  // namespace

double KernelRun::time(const BuiltKernel& built) {
  Execution& execution = load(built, 0);
  execution.restore(Execution::Restore::initial_values);
  if (request_.cold_cache && !flush_caches_)
    flush_caches_ = cache_flusher(built.kernel.program->queue());
  if (flush_caches_) flush_caches_();
  return execution.run(*built.kernel.program, built.plan.launches);
}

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
