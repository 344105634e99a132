#include <clproof/queue.hpp>
#include <clproof/timing.hpp>
#include "core/runtime/specialise.hpp"
#include "options/benchmarks.hpp"
#include "options/pricing/reference.hpp"
#include "peers.cl.hpp"
#include "peers/native.hpp"
#include "peers/peers.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

namespace clproof::options {
namespace {

std::array<std::span<const double>, 5> inputs_of(const BenchmarkBook& book) {
  const Options options = book.options();
  return {options.spot.values(), options.strike.values(), options.time.values(),
          options.rate.values(), book.vols_or_quotes()};
}

// With `copies`, what is timed is the driver's copying of the arrays in and out, and no kernel.
Trial opencl_pricing(const BenchmarkContext& bench, std::size_t width, bool copies) {
  const auto book = std::make_shared<BenchmarkBook>(bench, Pricer::Job::price);
  Kernel kernel(
      Program(bench.context, specialise(true, {{"WIDTH", width}}, {peers_cl}), bench.build),
      "price");
  std::vector<Buffer<double>> buffers;
  for (const auto input : inputs_of(*book)) buffers.emplace_back(bench.context, input);
  while (buffers.size() < 7) buffers.emplace_back(bench.context, book->rows());
  for (unsigned index = 0; index < buffers.size(); ++index)
    kernel.set_argument(index, buffers[index]);
  const std::size_t items = book->rows() / width;
  kernel.set_argument(7, static_cast<cl_uint>(items));

  Queue queue(bench.context);
  auto download = [=]() mutable {
    queue.read(buffers[5], book->valuation().call);
    queue.read(buffers[6], book->valuation().put);
  };
  const auto verify = [=]() mutable {
    download();
    return verify_loosely(*book, items * width, width == 1 ? 1e-14 : 2e-7);
  };
  std::vector<Trial> trials;
  for (const std::size_t group : {64, 128, 256}) {
    trials.push_back({static_cast<double>(items * width),
                      [=]() mutable {
                        return queue.launch(kernel, kernel.padded_range({items}, group)).seconds();
                      },
                      verify});
  }
  Trial trial = quickest_of(trials);
  if (!copies) return trial;
  trial.run = [=]() mutable {
    const Stopwatch stopwatch;
    for (std::size_t index = 0; index < 5; ++index)
      queue.write(buffers[index], inputs_of(*book)[index]);
    download();
    return stopwatch.seconds();
  };
  return trial;
}

Trial native_pricing(const BenchmarkContext& bench) {
  const auto book = std::make_shared<BenchmarkBook>(bench, Pricer::Job::price);
  const auto run = [book] {
    const auto in = inputs_of(*book);
    const Stopwatch stopwatch;
    price_natively(book->rows(), in[0].data(), in[1].data(), in[2].data(), in[3].data(),
                   in[4].data(), book->valuation().call.data(), book->valuation().put.data());
    return stopwatch.seconds();
  };
  return {static_cast<double>(book->rows()), run,
          [book] { return verify_loosely(*book, book->rows(), 1e-13); }};
}

}  // namespace

Verdict verify_loosely(BenchmarkBook& book, std::size_t rows, double bound, bool solved_for_vol) {
  for (std::size_t row = 0; row < rows; row += 1009) {
    const Option option = option_at(book.options(), row);
    const double vol = solved_for_vol ? book.implied_vols().vol[row] : book.vols_or_quotes()[row];
    const double price = solved_for_vol ? book.vols_or_quotes()[row] : book.valuation().call[row];
    const long double expected = reference_valuation(option, vol).price.value;
    if (!(std::abs(price - expected) <= bound * std::max(option.spot, option.strike))) {
      return Verdict::of(
          false, fmt::format("row {} has the price {}, and should have {}", row, price, expected));
    }
  }
  return Verdict::of(true, "");
}

std::vector<Benchmark> pricing_peers() {
  return {{"textbook/price", "options", Requirements{.fp64 = true},
           [](BenchmarkContext& bench) { return opencl_pricing(bench, 1, false); }},
          {"original/price", "options", Requirements{.fp64 = true},
           [](BenchmarkContext& bench) { return opencl_pricing(bench, 4, false); }},
          {"copies/price", "options", Requirements{.fp64 = true, .link = true},
           [](BenchmarkContext& bench) { return opencl_pricing(bench, 4, true); }},
          {"native/price", "options", Requirements{}, native_pricing}};
}

}  // namespace clproof::options
