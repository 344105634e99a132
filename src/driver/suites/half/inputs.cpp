#include "driver/suites/half/inputs.hpp"

#include <clproof/fill.hpp>
#include "core/runtime/features.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <span>
#include <utility>

namespace clproof::driver::half {
namespace {

// The length of two of the widest vectors.
constexpr std::size_t wrap_length = 32;
constexpr std::size_t random_count = 8192;

// Neighbours differ widely, so a value in the wrong lane never passes, and any part is a fair
// sample.
template <class T>
void shuffle(std::vector<T>& values, std::uint64_t seed) {
  for (std::size_t index = values.size() - 1; index > 0; --index) {
    std::swap(values[index], values[random_bits(seed, index) % (index + 1)]);
  }
}

template <class Float>
std::vector<Float> edge_values() {
  using Limits = std::numeric_limits<Float>;
  using FloatBits = std::conditional_t<sizeof(Float) == 4, std::uint32_t, std::uint64_t>;
  const auto infinity_bits = std::bit_cast<FloatBits>(Limits::infinity());
  // The first NaN's payload is all in the bits that narrowing drops.
  return {std::bit_cast<Float>(infinity_bits + 1),
          Limits::quiet_NaN(),
          Limits::signaling_NaN(),
          std::bit_cast<Float>(~FloatBits{0} >> 1U),
          Limits::infinity(),
          Limits::max(),
          Limits::min(),
          Limits::denorm_min(),
          std::numeric_limits<float>::max(),
          std::numeric_limits<float>::min(),
          0,
          Float(0x1p-25),
          Float(0x1p-24),
          Float(0x1p-14),
          65504,
          65520,
          65536,
          131072};
}

// The edges come first, so that the shapes which take few inputs have them too.
template <class Float>
std::vector<Float> store_inputs(std::uint64_t seed) {
  using FloatBits = std::conditional_t<sizeof(Float) == 4, std::uint32_t, std::uint64_t>;
  std::vector<Float> values;
  const auto add_around = [&](Float value) {
    const auto bits = std::bit_cast<FloatBits>(value);
    for (const FloatBits near : {bits == 0 ? bits : bits - 1, bits, bits + 1}) {
      values.insert(values.end(), {std::bit_cast<Float>(near), -std::bit_cast<Float>(near)});
    }
  };
  for (std::uint16_t bits = 0; bits < 0x7c00; ++bits) {
    const double next = std::min(widen(static_cast<std::uint16_t>(bits + 1)), 65536.0);
    add_around(static_cast<Float>(widen(bits)));
    add_around(static_cast<Float>((widen(bits) + next) / 2));
  }
  for (std::size_t index = 0; index < random_count; ++index) {
    const std::uint64_t bits = random_bits(seed + 1, index);
    values.push_back(std::bit_cast<Float>(static_cast<FloatBits>(bits)));
    const double fraction = static_cast<double>(static_cast<std::int64_t>(bits)) * 0x1p-63;
    values.push_back(static_cast<Float>(std::ldexp(fraction, static_cast<int>(index % 44) - 26)));
  }
  shuffle(values, seed);
  const std::vector<Float> rest = std::exchange(values, {});
  for (const Float edge : edge_values<Float>()) add_around(edge);
  append(values, rest);
  return values;
}

std::vector<std::uint16_t> every_half(std::uint64_t seed) {
  std::vector<std::uint16_t> halves(1U << 16U);
  for (std::size_t bits = 0; bits < halves.size(); ++bits)
    halves[bits] = static_cast<std::uint16_t>(bits);
  shuffle(halves, seed);
  return halves;
}

template <class T>
Array wrapped(std::vector<T> values, ScalarType type) {
  values.reserve(values.size() + wrap_length);
  for (std::size_t index = 0; index < wrap_length; ++index) values.push_back(values[index]);
  return {std::move(values), type};
}

// `before` gives the value on the wide side of the conversion, and `result` the output for it.
template <class In, class Before, class Result>
Expected results_of(const Case& test, const Allowances& allowances, const Array& array,
                    const Before& before, const Result& result) {
  const std::span inputs(reinterpret_cast<const In*>(array.bytes().data()), array.size());
  auto results = transformed(inputs, [&](In input) { return result(before(input)); });
  Expected expected;
  if (allowances.may_flush(std::numeric_limits<float>::denorm_min(), test.input())) {
    auto flushed = results;
    for (std::size_t index = 0; index < inputs.size(); ++index) {
      // The zero that differs from the result, if that is a zero too.
      const double value = before(inputs[index]);
      if (allowances.may_flush(value, test.input()))
        flushed[index] = result(std::copysign(0.0, -value));
    }
    expected.alternatives = Array(std::move(flushed), test.output());
  }
  expected.values = Array(std::move(results), test.output());
  return expected;
}

// With `arithmetic`, the kernel takes the inputs to near the hard values, with no subnormal on the
// way.
template <class Float>
Array float_inputs(bool arithmetic, std::uint64_t seed) {
  std::vector<Float> values = store_inputs<Float>(seed);
  for (Float& value : std::span(values).first(arithmetic ? values.size() : 0)) {
    value = (value - (sizeof(Float) == 4 ? term : 0)) / factor;
    if (std::abs(value) < Float(0x1p-60)) value = 0;
  }
  return wrapped(std::move(values), scalar_type<Float>());
}

Array make_inputs(const Case& test, std::uint64_t seed) {
  const bool arithmetic = test.shape == KernelShape::arithmetic;
  if (test.input() == ScalarType::half) return wrapped(every_half(seed), ScalarType::half);
  return test.input() == ScalarType::float32 ? float_inputs<float>(arithmetic, seed)
                                             : float_inputs<double>(arithmetic, seed);
}

Expected results_for(const Case& test, const Allowances& allowances, const Array& inputs) {
  const bool arithmetic = test.shape == KernelShape::arithmetic;
  const auto narrowed = [rounding = allowances.rounding_of(test)](double value) {
    return narrow(value, rounding);
  };
  const auto widened = [arithmetic](double value) {
    return arithmetic ? static_cast<float>(value) * factor + term : static_cast<float>(value);
  };
  if (!test.store) return results_of<std::uint16_t>(test, allowances, inputs, widen, widened);
  if (test.input() == ScalarType::half)
    return results_of<std::uint16_t>(test, allowances, inputs, widen, narrowed);
  if (test.input() == ScalarType::float32) {
    return results_of<float>(
        test, allowances, inputs, [=](float x) { return arithmetic ? x * factor + term : x; },
        narrowed);
  }
  return results_of<double>(
      test, allowances, inputs,
      [=](double x) { return arithmetic ? static_cast<float>(x * factor) : x; }, narrowed);
}

}  // namespace

Allowances::Allowances(const Device& device)
    : flush_halves(device.info().embedded_profile),
      default_rounding(float_mode(device).toward_zero ? Rounding::toward_zero
                                                      : Rounding::nearest_even),
      flush_floats(float_mode(device).flush_subnormals) {}

bool Allowances::may_flush(double value, ScalarType type) const {
  return value != 0 &&
         ((flush_halves && std::abs(value) < 0x1p-14) ||
          (flush_floats && type == ScalarType::float32 && std::abs(value) < 0x1p-126));
}

const Stream& Streams::of(const Case& test) {
  const bool arithmetic = test.shape == KernelShape::arithmetic;
  const auto [entry, fresh] =
      made_.try_emplace({test.store, test.input(), allowances_.rounding_of(test), arithmetic});
  if (!fresh) return entry->second;
  Array& inputs = inputs_[{test.input(), arithmetic}];
  if (inputs.empty()) inputs = make_inputs(test, seed_);
  entry->second = {inputs.size() - wrap_length, inputs, results_for(test, allowances_, inputs)};
  return entry->second;
}

}  // namespace clproof::driver::half
