#include "harness/bench/measurement.hpp"

#include "harness/measure/sampling.hpp"
#include "harness/measure/self_test.hpp"

#include <algorithm>
#include <map>

namespace clproof {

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
