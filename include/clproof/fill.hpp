#pragma once

#include <clproof/api.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

namespace clproof {

/// The `index`th 64 random bits of the stream `seed`: the same on every machine.
CLPROOF_API std::uint64_t random_bits(std::uint64_t seed, std::uint64_t index);

/// Fills `values` uniformly from `low` to `high` inclusive, starting at `first` in the stream.
template <class T>
void fill_random(std::span<T> values, std::type_identity_t<T> low, std::type_identity_t<T> high,
                 std::uint64_t seed, std::uint64_t first = 0) {
  for (T& value : values) {
    const std::uint64_t bits = random_bits(seed, first++);
    if constexpr (std::is_integral_v<T>) {
      const auto start = static_cast<std::uint64_t>(low);
      const std::uint64_t choices = static_cast<std::uint64_t>(high) - start + 1;
      value = static_cast<T>(start + (choices == 0 ? bits : bits % choices));
    } else {
      const double fraction = static_cast<double>(bits >> 11U) * 0x1p-53;
      value = static_cast<T>(low + fraction * (static_cast<double>(high) - low));
    }
  }
}

template <class T>
std::vector<T> random_values(std::size_t count, T low, T high, std::uint64_t seed) {
  std::vector<T> values(count);
  fill_random<T>(values, low, high, seed);
  return values;
}

}  // namespace clproof
