#include "core/base/patterns.hpp"
#include "core/runtime/event_clock.hpp"
#include "harness/bench/jobs.hpp"
#include "harness/catalogue.hpp"
#include "harness/workers/server.hpp"

namespace clproof {

BenchmarkContext benchmark_context(const BenchmarkTarget& target, Server& server) {
  BenchmarkContext bench{server.context(target.device), target.build(), target.scale};
  bench.heartbeat = server.occasional_heartbeat();
  return bench;
}

void serve_benchmarks(Server& server, const Catalogue& catalogue) {
  // It is kept between jobs, for the outputs that it has confirmed. One `bench` has one target.
  const auto kept = std::make_shared<std::optional<BenchmarkContext>>();
  server.handle<MeasureJob>([&server, &catalogue, kept](const MeasureJob& job) {
    BenchmarkContext& context =
        kept->has_value() ? kept->value() : kept->emplace(benchmark_context(job.target, server));
    if (job.definition.empty())
      return measure(item_named(catalogue.benchmarks, job.benchmark), context);
    TestContext test(context.context, job.target.flags, default_check_seed, watcher_for(server));
    return catalogue.user_kernels.measure(job.definition, test, context);
  });
  server.handle<TestClockJob>([&server](const TestClockJob& job) {
    return event_clock_is_sound(server.context(job.device));
  });
}

}  // namespace clproof
