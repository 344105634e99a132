#include <clproof/compare.hpp>
#include <clproof/queue.hpp>
#include "arithmetic.cl.hpp"
#include "benchmarks/benchmark.hpp"
#include "runtime/specialise.hpp"

#include <numeric>

namespace clproof {
namespace {

template <class Real>
Trial chains_trial(const BenchmarkContext& bench, std::size_t chains, bool mixed) {
  constexpr bool wide = sizeof(Real) == sizeof(double);
  constexpr std::size_t steps = 16;
  constexpr cl_uint rounds = 256;
  const bool cpu = bench.device().type == DeviceType::cpu;
  const std::size_t width = register_lanes(bench.device(), wide);
  const std::string source = specialise(wide,
                                        {{"WIDTH", width},
                                         {"CHAINS", chains},
                                         {"ADDERS", mixed ? chains / 4 : 0},
                                         {"STEPS", steps},
                                         {"FUSED", bench.device().hardware_fma}},
                                        {arithmetic_cl});
  Kernel kernel(Program(bench.context, source, bench.build), "chains");
  const Range range = kernel.padded_range(
      {bench.scaled(bench.device().compute_units * (cpu ? 2048 : 16384))}, cpu ? 16 : 256);
  std::vector<Real> lanes(width);
  std::iota(lanes.begin(), lanes.end(), Real{0});
  const Buffer<Real> starts(bench.context, lanes);
  const Buffer<Real> out(bench.context, std::vector<Real>(range.global[0] * width));

  Queue queue(bench.context);
  const auto run = [=]() mutable {
    return queue.launch(kernel, range, out, starts, Real{1}, Real{1}, rounds).seconds();
  };
  const auto verify = [=]() mutable -> std::optional<std::string> {
    std::vector<Real> expected(out.size());
    for (std::size_t index = 0; index < expected.size(); ++index) {
      const std::size_t first = index % width + index / width % 64 + steps * rounds;
      const std::size_t sum = chains * first + chains * (chains - 1) / 2;
      expected[index] = static_cast<Real>(sum);
    }
    const Comparison comparison = compare(expected, queue.read(out));
    return comparison.passed() ? std::nullopt : std::optional(comparison.summary());
  };
  return {static_cast<double>(out.size() * chains * steps * rounds * (mixed ? 1 : 2)), run, verify};
}

template <class Real, bool Mixed>
Trial prepare_chains(BenchmarkContext& bench) {
  // Enough chains to fill the pipes, but not more than a CPU with 16 registers can hold.
  return quickest_of({chains_trial<Real>(bench, 12, Mixed), chains_trial<Real>(bench, 24, Mixed)});
}

}  // namespace

std::vector<Benchmark> arithmetic_benchmarks() {
  using Needs = Benchmark::Needs;
  return {{"arithmetic/fp32", "FLOP", Needs::nothing, prepare_chains<float, false>},
          {"arithmetic/fp64", "FLOP", Needs::fp64, prepare_chains<double, false>},
          {"arithmetic/fp32-mixed", "instructions", Needs::nothing, prepare_chains<float, true>},
          {"arithmetic/fp64-mixed", "instructions", Needs::fp64, prepare_chains<double, true>}};
}

}  // namespace clproof
