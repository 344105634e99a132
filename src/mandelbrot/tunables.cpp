#include "mandelbrot/scenes.hpp"
#include "harness/tune/tuner.hpp"
#include "mandelbrot/rendering/kernel_source.hpp"
#include "options/pricing/kernel_source.hpp"

#include <algorithm>

namespace clproof {
namespace {

template <class Tuning>
Tunable tunable_of(std::string name, const std::vector<Knob<Tuning>>& knobs,
                   const Tuning& defaults) {
  Tunable tunable{std::move(name), Requirements{.fp64 = true}};
  for (const Knob<Tuning>& knob : knobs) {
    tunable.axes.push_back({knob.name, knob.choices});
    tunable.defaults[knob.name] = defaults.*knob.member;
  }
  return tunable;
}

}  // namespace

std::vector<Tunable> tunables(const DeviceInfo& device) {
  std::vector<Tunable> all;
  for (const JobKind& kind : pricing_jobs) {
    const Pricer::Job job = kind.job;
    all.push_back(tunable_of(workload_name(job), pricing_knobs(job), pricing_tuning(device, job)));
    for (const Benchmark& benchmark : pricing_benchmarks()) {
      if (benchmark.name != workload_name(job)) continue;
      all.back().trials = [benchmark](BenchmarkContext& bench) {
        return std::vector{benchmark.prepare(bench)};
      };
    }
  }
  for (const Precision precision : {Precision::float32, Precision::float64}) {
    for (const bool shortcuts : {true, false}) {
      const Arithmetic arithmetic{.precision = precision, .shortcuts = shortcuts};
      all.push_back(tunable_of(workload_name(arithmetic), mandelbrot_knobs(),
                               mandelbrot_tuning(device, arithmetic)));
      if (precision == Precision::float32) all.back().requirements = {};
      all.back().trials = [=](BenchmarkContext& bench) {
        // One scene of long runs, and one of short ones.
        return std::vector{mandelbrot_trial(bench, shortcuts ? Place::seahorse : Place::inside,
                                            precision, !shortcuts),
                           mandelbrot_trial(bench, Place::home, precision, !shortcuts)};
      };
    }
  }
  return all;
}

}  // namespace clproof
