#include "harness/bench/benchmark.hpp"

#include "core/runtime/calls.hpp"
#include "harness/plan/executor.hpp"

#include <algorithm>
#include <limits>

namespace clproof {

std::size_t BenchmarkContext::scaled(std::size_t usual) const {
  return std::max<std::size_t>(static_cast<std::size_t>(static_cast<double>(usual) * scale), 1);
}

std::size_t uncached_bytes(const BenchmarkContext& bench) {
  // A GPU also needs this much for a launch's overhead not to show.
  std::uint64_t bytes = std::uint64_t{1} << (bench.device().type == DeviceType::cpu ? 29U : 31U);
  bytes = std::max(bytes, 8 * device_value<cl_ulong>(bench.context.device().handle(),
                                                     CL_DEVICE_GLOBAL_MEM_CACHE_SIZE));
  return std::min({std::uint64_t{bench.scaled(bytes)}, bench.device().max_buffer_bytes,
                   bench.device().global_memory_bytes / 4});
}

Trial trial_of(PlanProgram program, const TestPlan& plan, double amount) {
  struct Prepared {
    Prepared(PlanProgram built, TestPlan described)
        : plan(std::move(described)), program(std::move(built)), execution(program, plan) {}

    TestPlan plan;
    PlanProgram program;
    Execution execution;
  };
  const auto prepared = std::make_shared<Prepared>(std::move(program), plan);
  return {amount, [prepared] { return prepared->execution.run(); },
          [prepared] { return prepared->execution.verify().verdict; }};
}

Trial quickest_of(const std::vector<Trial>& trials) {
  std::vector<double> best(trials.size(), std::numeric_limits<double>::max());
  for (int round = 0; round < 4; ++round) {
    for (std::size_t index = 0; index < trials.size(); ++index) {
      best[index] = std::min(best[index], trials[index].run() / trials[index].amount);
    }
  }
  return trials[std::min_element(best.begin(), best.end()) - best.begin()];
}

}  // namespace clproof
