#include "checks/half/inputs.hpp"

#include <clproof/fill.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <span>
#include <utility>

namespace clproof::half {
namespace {

constexpr std::size_t widest = 16;
constexpr std::uint64_t seed = 16;
constexpr std::size_t random_count = 8192;

// Neighbours differ widely, so a value in the wrong lane never passes, and any part is a fair
// sample.
template <class T>
void shuffle(std::vector<T>& values) {
  for (std::size_t index = values.size() - 1; index > 0; --index) {
    std::swap(values[index], values[random_bits(seed, index) % (index + 1)]);
  }
}

template <class Real>
std::vector<Real> edge_values() {
  using Limits = std::numeric_limits<Real>;
  using Bits = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;
  const Bits infinity = std::bit_cast<Bits>(Limits::infinity());
  // The first NaN's payload is all in the bits that narrowing drops.
  return {std::bit_cast<Real>(infinity + 1),
          Limits::quiet_NaN(),
          Limits::signaling_NaN(),
          std::bit_cast<Real>(~Bits{0} >> 1U),
          Limits::infinity(),
          Limits::max(),
          Limits::min(),
          Limits::denorm_min(),
          std::numeric_limits<float>::max(),
          std::numeric_limits<float>::min(),
          0,
          Real(0x1p-25),
          Real(0x1p-24),
          Real(0x1p-14),
          65504,
          65520,
          65536,
          131072};
}

// The edges come first, so that the shapes which take few inputs have them too.
template <class Real>
std::vector<Real> store_inputs() {
  using Bits = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;
  std::vector<Real> values;
  const auto add_around = [&](Real value) {
    const auto bits = std::bit_cast<Bits>(value);
    for (const Bits near : {bits == 0 ? bits : bits - 1, bits, bits + 1}) {
      values.insert(values.end(), {std::bit_cast<Real>(near), -std::bit_cast<Real>(near)});
    }
  };
  for (std::uint16_t bits = 0; bits < 0x7c00; ++bits) {
    const double next = std::min(widen(static_cast<std::uint16_t>(bits + 1)), 65536.0);
    add_around(static_cast<Real>(widen(bits)));
    add_around(static_cast<Real>((widen(bits) + next) / 2));
  }
  for (std::size_t index = 0; index < random_count; ++index) {
    const std::uint64_t bits = random_bits(seed + 1, index);
    values.push_back(std::bit_cast<Real>(static_cast<Bits>(bits)));
    const double fraction = static_cast<double>(static_cast<std::int64_t>(bits)) * 0x1p-63;
    values.push_back(static_cast<Real>(std::ldexp(fraction, static_cast<int>(index % 44) - 26)));
  }
  shuffle(values);
  const std::vector<Real> rest = std::exchange(values, {});
  for (const Real edge : edge_values<Real>()) add_around(edge);
  values.insert(values.end(), rest.begin(), rest.end());
  return values;
}

std::vector<std::uint16_t> every_half() {
  std::vector<std::uint16_t> halves(1U << 16U);
  for (std::size_t bits = 0; bits < halves.size(); ++bits)
    halves[bits] = static_cast<std::uint16_t>(bits);
  shuffle(halves);
  return halves;
}

template <class In, class Convert>
Stream stream_of(std::vector<In> inputs, const Convert& convert) {
  const std::size_t size = inputs.size();
  inputs.reserve(size + 2 * widest);
  for (std::size_t index = 0; index < 2 * widest; ++index) inputs.push_back(inputs[index]);
  std::vector<decltype(convert(In{}))> results(inputs.size());
  std::transform(inputs.begin(), inputs.end(), results.begin(), convert);
  const auto in = std::as_bytes(std::span(inputs));
  const auto out = std::as_bytes(std::span(results));
  return {size, {in.begin(), in.end()}, {out.begin(), out.end()}};
}

// Inputs that the arithmetic takes to near the hard values, with no subnormal on the way.
template <class Real>
std::vector<Real> arithmetic_inputs() {
  std::vector<Real> values = store_inputs<Real>();
  for (Real& value : values) {
    value = (value - (sizeof(Real) == 4 ? term : 0)) / factor;
    if (std::abs(value) < Real(0x1p-60)) value = 0;
  }
  return values;
}

Stream make_stream(const Case& test, Rounding rounding) {
  const bool arithmetic = test.shape == Shape::arithmetic;
  const auto round = [rounding](double value) { return narrow(value, rounding); };
  if (!test.store) {
    return stream_of(every_half(), [&](std::uint16_t bits) {
      const auto value = static_cast<float>(widen(bits));
      return arithmetic ? value * factor + term : value;
    });
  }
  if (test.input() == Element::half) {
    return stream_of(every_half(), [](std::uint16_t bits) { return bits; });
  }
  if (test.source == Element::float32) {
    if (!arithmetic) return stream_of(store_inputs<float>(), round);
    return stream_of(arithmetic_inputs<float>(), [&](float x) { return round(x * factor + term); });
  }
  if (!arithmetic) return stream_of(store_inputs<double>(), round);
  return stream_of(arithmetic_inputs<double>(),
                   [&](double x) { return round(static_cast<float>(x * factor)); });
}

}  // namespace

Allowances::Allowances(const Device& device) : flush_halves(device.info().embedded_profile) {
  for (const Property& property : device.properties()) {
    const auto* features = std::get_if<std::vector<std::string>>(&property.value);
    if (property.name != "single_fp_config" || features == nullptr) continue;
    const auto has = [&](std::string_view feature) {
      return std::find(features->begin(), features->end(), feature) != features->end();
    };
    flush_floats = !has("denorm");
    if (flush_halves && !has("round_to_nearest")) default_rounding = Rounding::toward_zero;
  }
}

const Stream& Streams::of(const Case& test, const Allowances& allowances) {
  const Rounding rounding = allowances.rounding_of(test);
  const auto [entry, fresh] =
      made_.try_emplace({test.store, test.input(), rounding, test.shape == Shape::arithmetic});
  if (fresh) entry->second = make_stream(test, rounding);
  return entry->second;
}

double value_of(std::uint64_t bits, Element element) {
  if (element == Element::half) return widen(static_cast<std::uint16_t>(bits));
  if (element == Element::float32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  return std::bit_cast<double>(bits);
}

bool is_allowed(const Case& test, const Allowances& allowances, std::uint64_t input,
                std::uint64_t expected, std::uint64_t actual) {
  if (actual == expected) return true;
  const double got = value_of(actual, test.output());
  if (std::isnan(value_of(expected, test.output()))) return std::isnan(got);
  // The sign of a flushed zero is undefined.
  double given = value_of(input, test.input());
  const bool arithmetic = test.shape == Shape::arithmetic;
  if (arithmetic && test.store)
    given = given * factor + (test.source == Element::float32 ? term : 0);
  const bool flushable =
      (allowances.flush_halves && std::abs(given) < 0x1p-14) ||
      (allowances.flush_floats && test.input() == Element::float32 && std::abs(given) < 0x1p-126);
  return flushable && given != 0 && got == (arithmetic && !test.store ? term : 0);
}

}  // namespace clproof::half
