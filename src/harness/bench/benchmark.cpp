#include "harness/bench/benchmark.hpp"

#include "core/base/option_error.hpp"
#include "core/runtime/calls.hpp"
#include "harness/measure/sampling.hpp"
#include "harness/measure/self_test.hpp"
#include "harness/plan/executor.hpp"

#include <algorithm>
#include <limits>

namespace clproof {

void require_valid_scale(double scale) {
  if (!(scale >= 1e-4 && scale <= 16)) throw OptionError("", "scale", " must be from 0.0001 to 16");
}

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

Measurement measure(const Benchmark& benchmark, BenchmarkContext& bench) {
  Measurement result{benchmark.name, benchmark.unit, benchmark.cost, ResultStatus::fail};
  try {
    const Trial trial = benchmark.prepare(bench);
    const auto run = [&] {
      bench.heartbeat();
      return trial.run();
    };
    const Samples samples = warm_up_and_sample(run, std::min(bench.scale, 1.0));
    if (const Verdict verdict = trial.verify(); !verdict.passed()) {
      result.detail = verdict.worst;
      return result;
    }
    result.status = ResultStatus::pass;
    result.samples = samples;
    result.rate = trial.amount / samples.median;
  } catch (const SelfTestError& error) {
    result.detail = error.what();
  }
  return result;
}

std::vector<std::string> ceilings_of(const RooflineCost& cost) {
  std::vector<std::string> names;
  if (cost.instructions > 0) names.push_back(cost.instruction_ceiling);
  if (cost.read_bytes + cost.written_bytes > 0)
    names.insert(names.end(), {"memory/read", "memory/copy"});
  if (cost.from_host) names.insert(names.end(), {"link/to-device", "link/from-device"});
  return names;
}

void find_shares(std::vector<Measurement>& measurements) {
  std::map<std::string, double> seconds_each;
  for (const Measurement& measurement : measurements) {
    if (measurement.rate > 0) seconds_each[measurement.name] = 1 / measurement.rate;
  }
  for (Measurement& workload : measurements) {
    const RooflineCost& cost = workload.cost;
    const auto consider = [&](const std::string& ceiling, double min_seconds) {
      if (min_seconds * workload.rate <= workload.share) return;
      workload.share = min_seconds * workload.rate;
      workload.ceiling = ceiling;
    };
    consider(cost.instruction_ceiling, cost.instructions * seconds_each[cost.instruction_ceiling]);
    // A written byte costs what a copied one does beyond its reading.
    const double read = seconds_each["memory/read"];
    const double write = std::max(2 * seconds_each["memory/copy"] - read, 0.0);
    consider("memory", cost.read_bytes * read + cost.written_bytes * write);
    if (!cost.from_host) continue;
    consider("link/to-device", cost.read_bytes * seconds_each["link/to-device"]);
    consider("link/from-device", cost.written_bytes * seconds_each["link/from-device"]);
  }
}

}  // namespace clproof
