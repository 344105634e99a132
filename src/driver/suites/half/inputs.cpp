#include "driver/suites/half/cases.hpp"

#include <clproof/fill.hpp>

#include <cmath>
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

}  // namespace

Expected results_of(const Case& test, const Rules& rules, const Array& inputs) {
  const bool arithmetic = test.shape == KernelShape::arithmetic;
  // The value on the wide side of the conversion.
  const auto operand = [&](std::size_t index) -> double {
    const auto input = static_cast<double>(value_of(inputs.bits(index), inputs.type()));
    if (!arithmetic || !test.store) return input;
    return test.source == ScalarType::float32 ? static_cast<float>(input) * factor + term
                                              : static_cast<float>(input * factor);
  };
  const auto result = [&](double value) -> Bits {
    if (test.store) return narrow(value, test.rounding_under(rules));
    const auto loaded = static_cast<float>(value);
    return std::bit_cast<std::uint32_t>(arithmetic ? loaded * factor + term : loaded);
  };
  Expected expected{make_array(test.output(), inputs.size(),
                               [&](std::size_t index) { return result(operand(index)); })};

  // The embedded profile may flush subnormal halves, and a device without CL_FP_DENORM floats.
  const bool flushes_floats = rules.single.flush_subnormals && inputs.type() == ScalarType::float32;
  if (!rules.embedded && !flushes_floats) return expected;
  const double smallest_kept = rules.embedded ? 0x1p-14 : 0x1p-126;
  expected.alternatives = make_array(test.output(), inputs.size(), [&](std::size_t index) {
    const double value = operand(index);
    // The zero that differs from the result, if that is a zero too.
    return result(value != 0 && std::abs(value) < smallest_kept ? std::copysign(0.0, -value)
                                                                : value);
  });
  return expected;
}

const Stream& Streams::of(const Case& test) {
  const bool arithmetic = test.shape == KernelShape::arithmetic;
  const auto [entry, fresh] =
      made_.try_emplace({test.store, test.input(), test.rounding_under(rules_), arithmetic});
  if (!fresh) return entry->second;
  Array& inputs = inputs_[{test.input(), arithmetic}];
  if (inputs.empty()) inputs = make_inputs(test, seed_);
  entry->second = {inputs.size() - wrap_length, inputs, results_of(test, rules_, inputs)};
  return entry->second;
}

}  // namespace clproof::driver::half
