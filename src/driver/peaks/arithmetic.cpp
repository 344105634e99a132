#include "arithmetic.cl.hpp"
#include "core/runtime/specialise.hpp"
#include "driver/catalogue.hpp"
#include "harness/plan/executor.hpp"

#include <numeric>

namespace clproof::driver {
namespace {

template <class Float>
Trial chains_trial(const BenchmarkContext& bench, std::size_t chains, bool mixed) {
  constexpr bool wide = sizeof(Float) == sizeof(double);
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
  TestPlan plan{.source = source};
  PlanProgram program(bench.context, plan, bench.build);
  const Range range = program.kernel("chains").padded_range(
      {bench.scaled(bench.device().compute_units * (cpu ? 2048 : 16384))}, cpu ? 16 : 256);
  std::vector<Float> lanes(width);
  std::iota(lanes.begin(), lanes.end(), Float{0});
  std::vector<Float> sums(range.global[0] * width);
  for (std::size_t index = 0; index < sums.size(); ++index) {
    const std::size_t first = index % width + index / width % 64 + steps * rounds;
    const std::size_t sum = chains * first + chains * (chains - 1) / 2;
    sums[index] = static_cast<Float>(sum);
  }
  const Argument out = plan.add(PlanBuffer::output("sums", {sums}));
  const Argument starts = plan.add(PlanBuffer::input("starts", lanes));
  const Argument one = Argument::of(Float{1});
  plan.launches.push_back({"chains", range, {out, starts, one, one, Argument::of(rounds)}});
  return trial_of(std::move(program), plan,
                  static_cast<double>(sums.size() * chains * steps * rounds * (mixed ? 1 : 2)));
}

template <class Float, bool Mixed>
Trial prepare_chains(BenchmarkContext& bench) {
  // Enough chains to fill the pipes, but not more than a CPU with 16 registers can hold.
  return quickest_of(
      {chains_trial<Float>(bench, 12, Mixed), chains_trial<Float>(bench, 24, Mixed)});
}

}  // namespace

std::vector<Benchmark> arithmetic_benchmarks() {
  return {{"arithmetic/fp32", "FLOP", Requirements{}, prepare_chains<float, false>},
          {"arithmetic/fp64", "FLOP", Requirements{.fp64 = true}, prepare_chains<double, false>},
          {"arithmetic/fp32-mixed", "instructions", Requirements{}, prepare_chains<float, true>},
          {"arithmetic/fp64-mixed", "instructions", Requirements{.fp64 = true},
           prepare_chains<double, true>}};
}

}  // namespace clproof::driver
