#include <clproof/fill.hpp>
#include <clproof/queue.hpp>
#include "core/runtime/quirks.hpp"
#include "core/runtime/specialise.hpp"
#include "driver/catalogue.hpp"
#include "driver/numbers.hpp"
#include "half.cl.hpp"

#include <fmt/core.h>

namespace clproof::driver {
namespace {

// Normal halves, which every profile must keep, repeated to fill a buffer.
constexpr std::size_t half_period = 65521;

template <class T>
Buffer<T> repeated(const BenchmarkContext& bench, const std::vector<T>& period, std::size_t size) {
  std::vector<T> values;
  values.reserve(size + period.size());
  while (values.size() < size) values.insert(values.end(), period.begin(), period.end());
  return {bench.context, std::span<const T>(values).first(size)};
}

template <class T>
Verdict compare_with_period(const std::vector<T>& values, const std::vector<T>& period) {
  for (std::size_t first = 0; first < values.size(); first += period.size()) {
    const auto part =
        std::span(values).subspan(first, std::min(period.size(), values.size() - first));
    const auto [actual, expected] = std::mismatch(part.begin(), part.end(), period.begin());
    if (actual != part.end())
      return Verdict::of(false,
                         fmt::format("a result is {}, and should be {}", *actual, *expected));
  }
  return {.checked = values.size()};
}

Trial half_trial(const BenchmarkContext& bench, bool store) {
  constexpr std::size_t row = 1024;
  const std::size_t width = bench.device().type == DeviceType::cpu ? 16 : 4;
  const std::size_t rows =
      std::clamp<std::size_t>(uncached_bytes(bench) / 6 / width / row, 1, 65000);
  const std::size_t size = rows * row * width;

  const auto patterns = random_values<std::uint16_t>(half_period, 0x0400, 0x7bff, 3);
  const auto values = transformed(
      patterns, [](std::uint16_t bits) { return static_cast<float>(clproof::half::widen(bits)); });
  const auto halves =
      repeated(bench, store ? std::vector<std::uint16_t>(half_period) : patterns, size);
  const auto floats = repeated(bench, store ? values : std::vector<float>(half_period), size);

  Kernel kernel(
      Program(bench.context, specialise(false, {{"WIDTH", width}}, {half_cl}), bench.build),
      store ? "narrow" : "widen");
  Queue queue(bench.context);
  return {static_cast<double>(size),
          [=]() mutable {
            return queue.launch(kernel, quirks::rows_range(kernel, row, rows, 256), halves, floats)
                .seconds();
          },
          [=]() mutable {
            return store ? compare_with_period(queue.read(halves), patterns)
                         : compare_with_period(queue.read(floats), values);
          }};
}

}  // namespace

std::vector<Benchmark> half_benchmarks() {
  return {{"half/load", "halves", Requirements{},
           [](BenchmarkContext& bench) { return half_trial(bench, false); }},
          {"half/store", "halves", Requirements{},
           [](BenchmarkContext& bench) { return half_trial(bench, true); }}};
}

}  // namespace clproof::driver
