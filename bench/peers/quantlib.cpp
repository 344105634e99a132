#include <clproof/timing.hpp>
#include "options/benchmarks.hpp"
#include "peers/peers.hpp"

#include <ql/pricingengines/blackformula.hpp>

#include <cmath>

namespace clproof::options {
namespace {

// QuantLib's plain functions, which are far quicker than its instruments, on every core.
Trial quantlib_trial(BenchmarkContext bench, bool solve_for_vol) {
  bench.scale /= 8;  // It is too slow for the caches to matter.
  const auto book = std::make_shared<BenchmarkBook>(
      bench, solve_for_vol ? Pricer::Job::implied_vol : Pricer::Job::price);
  const auto run = [=] {
    const Options in = book->options();
    const Valuation prices = solve_for_vol ? Valuation{} : book->valuation();
    const std::span<double> vols = book->implied_vols().vol;
    const Stopwatch stopwatch;
#pragma omp parallel for
    for (std::size_t row = 0; row < book->rows(); ++row) {
      const double discount = std::exp(-in.rate[row] * in.time[row]);
      const double forward = in.spot[row] / discount;
      const double root_time = std::sqrt(in.time[row]);
      if (solve_for_vol) {
        vols[row] = QuantLib::blackFormulaImpliedStdDev(
                        QuantLib::Option::Call, in.strike[row], forward,
                        book->vols_or_quotes()[row], discount, 0, QuantLib::Null<double>(), 1e-10) /
                    root_time;
      } else {
        prices.call[row] =
            QuantLib::blackFormula(QuantLib::Option::Call, in.strike[row], forward,
                                   book->vols_or_quotes()[row] * root_time, discount);
        prices.put[row] = prices.call[row] - in.spot[row] + in.strike[row] * discount;
      }
    }
    return stopwatch.seconds();
  };
  return {static_cast<double>(book->rows()), run,
          [=] { return verify_loosely(*book, book->rows(), 1e-9, solve_for_vol); }};
}

}  // namespace

std::vector<Benchmark> quantlib_peers() {
  return {{"quantlib/price", "options", Requirements{},
           [](BenchmarkContext& bench) { return quantlib_trial(bench, false); }},
          {"quantlib/implied-vol", "options", Requirements{},
           [](BenchmarkContext& bench) { return quantlib_trial(bench, true); }}};
}

}  // namespace clproof::options
