#include <clproof/timing.hpp>
#include "harness/bench/benchmark.hpp"
#include "options/benchmark_book.hpp"
#include "options/pricing/column_kernel.hpp"

namespace clproof::options {
namespace {

// One launch over arrays that are already on the device.
Trial kernel_trial(const BenchmarkContext& bench, Job job) {
  const auto book = std::make_shared<BenchmarkBook>(bench, job);
  const PricingTuning tuning = pricing_tuning(bench.device(), job, bench.build.tuning_directory);
  const auto kernel = std::make_shared<ColumnKernel>(
      Program(bench.context, pricing_source(job, tuning), bench.build), job, tuning);
  const Columns columns =
      kind_of(job).solves()
          ? columns_of(book->options(), book->vols_or_quotes(), book->implied_vols())
          : columns_of(book->options(), book->vols_or_quotes(), book->valuation());
  kernel->bind(columns, {0, book->rows()}, [](const std::byte* /*address*/) { return false; });
  kernel->upload();
  return {static_cast<double>(book->rows()), [book, kernel] { return kernel->launch().seconds(); },
          [book, kernel] {
            kernel->download();
            return book->verify();
          }};
}

// The library's call, by the host's clock.
Trial host_trial(const BenchmarkContext& bench, Job job, bool pinned) {
  const auto pricer = std::make_shared<Pricer>(std::vector{bench.context.device()}, bench.build);
  const auto book = std::make_shared<BenchmarkBook>(
      bench, job,
      pinned ? BenchmarkBook::Allocate([&](std::size_t size) { return pricer->pinned_array(size); })
             : nullptr);
  const auto run = [=] {
    const Stopwatch stopwatch;
    kind_of(job).solves()
        ? pricer->implied_vol(book->options(), book->vols_or_quotes(), book->implied_vols())
        : pricer->price(book->options(), book->vols_or_quotes(), book->valuation());
    return stopwatch.seconds();
  };
  return {static_cast<double>(book->rows()), run,
          [=] { return without_workarounds(pricer->workarounds()) += book->verify(); }};
}

}  // namespace

std::vector<Benchmark> pricing_benchmarks() {
  // Additions, multiplications and multiply-adds in the source; for a vol, with two steps.
  const RooflineCost price{40, 16, 90, "arithmetic/fp64-mixed"};
  const RooflineCost with_greeks{40, 80, 135, "arithmetic/fp64-mixed"};
  const RooflineCost vol{40, 9, 280, "arithmetic/fp64-mixed"};
  // These count a boundary with three steps; Greeks add four, and a vol about as many.
  const RooflineCost american{49, 8, 58'000, "arithmetic/fp64-mixed"};
  const RooflineCost american_greeks{49, 80, 155'000, "arithmetic/fp64-mixed"};
  const RooflineCost american_vol{49, 9, 100'000, "arithmetic/fp64-mixed"};
  const auto kernel = [](Job job, const RooflineCost& cost) {
    return Benchmark{workload_name(job), "options", Requirements{.fp64 = true},
                     [job](BenchmarkContext& bench) { return kernel_trial(bench, job); }, cost};
  };
  const auto host = [](Job job, RooflineCost cost, bool pinned) {
    cost.from_host = true;
    return Benchmark{workload_name(job) + (pinned ? "/pinned" : "/host"), "options",
                     Requirements{.fp64 = true, .link = pinned},
                     [=](BenchmarkContext& bench) { return host_trial(bench, job, pinned); }, cost};
  };
  return {kernel(Job::price, price),
          host(Job::price, price, false),
          host(Job::price, price, true),
          kernel(Job::greeks, with_greeks),
          kernel(Job::implied_vol, vol),
          host(Job::implied_vol, vol, false),
          kernel(Job::american_price, american),
          host(Job::american_price, american, false),
          kernel(Job::american_greeks, american_greeks),
          kernel(Job::american_vol, american_vol),
          host(Job::american_vol, american_vol, false)};
}

}  // namespace clproof::options
