#include "harness/bench/runner.hpp"

#include <fmt/format.h>
#include <clproof/error.hpp>
#include <clproof/timing.hpp>

#include "core/base/patterns.hpp"
#include "core/base/text.hpp"
#include "harness/measure/self_test.hpp"
#include "harness/measure/units.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace clproof {
namespace {

std::vector<std::string> ceilings_of(const RooflineCost& cost) {
  std::vector<std::string> names;
  if (cost.instructions > 0) names.push_back(cost.instruction_ceiling);
  if (cost.read_bytes + cost.written_bytes > 0)
    names.insert(names.end(), {"memory/read", "memory/copy"});
  if (cost.from_host) names.insert(names.end(), {"link/to-device", "link/from-device"});
  return names;
}

}  // namespace

Measurement measure(const Benchmark& benchmark, BenchmarkContext& bench) {
  Measurement result{benchmark.name, benchmark.unit, benchmark.cost, Measurement::Outcome::wrong};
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
    result.outcome = Measurement::Outcome::measured;
    result.samples = samples;
    result.rate = trial.amount / samples.median;
  } catch (const SelfTestError& error) {
    result.detail = error.what();
  }
  return result;
}

std::string_view name_of(Measurement::Outcome outcome) {
  constexpr std::array names{"pass", "fail", "skip"};
  return names.at(static_cast<std::size_t>(outcome));
}

std::vector<std::string> measurement_header() {
  return {"Benchmark", "Median rate", "Time", "Spread", "Share of ceiling"};
}

std::vector<std::string> measurement_row(const Measurement& measurement) {
  return {measurement.name, format_rate(measurement.rate, measurement.unit),
          format_seconds(measurement.samples.median),
          fmt::format("{:.1f}%", 100 * measurement.samples.spread),
          measurement.ceiling.empty()
              ? ""
              : fmt::format("{:.0f}% of {}", 100 * measurement.share, measurement.ceiling)};
}

std::vector<Benchmark> select_benchmarks(const std::vector<Benchmark>& all,
                                         const std::vector<std::string>& patterns) {
  const std::set<std::string> wanted =
      matching(patterns, names_of(all), "benchmark", "--list names them all");
  std::vector<Benchmark> chosen = all;
  std::erase_if(chosen, [&](const Benchmark& each) { return !wanted.contains(each.name); });
  return with_ceilings(all, chosen, {});
}

std::vector<Benchmark> with_ceilings(const std::vector<Benchmark>& all,
                                     const std::vector<Benchmark>& chosen,
                                     const std::vector<Measurement>& others) {
  std::set<std::string> wanted;
  const auto add_ceilings = [&](const RooflineCost& cost) {
    for (const std::string& ceiling : ceilings_of(cost)) wanted.insert(ceiling);
  };
  for (const Benchmark& benchmark : chosen) {
    wanted.insert(benchmark.name);
    add_ceilings(benchmark.cost);
  }
  for (const Measurement& other : others) add_ceilings(other.cost);
  std::vector<Benchmark> needed = all;
  std::erase_if(needed, [&](const Benchmark& each) { return !wanted.contains(each.name); });
  return needed;
}

std::vector<Measurement> run_benchmarks(
    const std::vector<Benchmark>& benchmarks, const Device& device,
    const std::function<Measurement(const Benchmark&)>& measure_one, const Control& control) {
  std::vector<Measurement> measurements;
  for (const Benchmark& benchmark : benchmarks) {
    if (control.stop.stop_requested()) throw Cancelled();
    if (const auto reason = skip_reason(benchmark.requirements, device)) {
      measurements.push_back(
          {benchmark.name, benchmark.unit, benchmark.cost, Measurement::Outcome::skipped, *reason});
    } else {
      measurements.push_back(measure_one(benchmark));
    }
    if (control.progress) control.progress(measurements.size(), benchmarks.size());
  }
  find_shares(measurements);
  return measurements;
}

std::vector<Measurement> run_benchmarks(const std::vector<Benchmark>& benchmarks,
                                        BenchmarkContext& bench, const Control& control) {
  return run_benchmarks(
      benchmarks, bench.context.device(),
      [&](const Benchmark& benchmark) { return measure(benchmark, bench); }, control);
}

void find_shares(std::vector<Measurement>& measurements) {
  std::map<std::string, double> seconds_each;
  for (const Measurement& measurement : measurements) {
    if (measurement.rate > 0) seconds_each[measurement.name] = 1 / measurement.rate;
  }
  for (Measurement& workload : measurements) {
    const RooflineCost& cost = workload.cost;
    const auto consider = [&](const std::string& ceiling, double least_seconds) {
      if (least_seconds * workload.rate <= workload.share) return;
      workload.share = least_seconds * workload.rate;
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
