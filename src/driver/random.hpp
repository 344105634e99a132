#pragma once

#include "driver/numbers.hpp"

#include <random>
#include <vector>

namespace clproof::driver {

/// Random numbers that are the same on every machine, unlike the standard library's distributions.
class Random {
 public:
  /// Each name has its own numbers.
  Random(std::uint64_t seed, std::string_view name) {
    std::vector<std::uint32_t> words(name.begin(), name.end());
    words.push_back(static_cast<std::uint32_t>(seed));
    words.push_back(static_cast<std::uint32_t>(seed >> 32U));
    std::seed_seq sequence(words.begin(), words.end());
    engine_.seed(sequence);
  }

  Bits bits() { return engine_(); }
  /// Any element of the type but a signalling NaN.
  Bits bits(ScalarType type) { return quieted(bits() >> (64 - bit_count(type)), type); }
  std::size_t below(std::size_t count) { return (bits() >> 32U) * count >> 32U; }
  /// Both ends are included.
  int between(int low, int high) { return low + static_cast<int>(below(high - low + 1)); }
  /// A number of exactly `length` bits.
  Bits of_length(int length) { return (bits() | Bits{1} << 63U) >> (64 - length); }
  Real unit() { return static_cast<Real>(bits() >> 1U) * 0x1p-63L; }
  Real sign() { return bits() % 2 == 0 ? 1 : -1; }
  /// A positive number whose exponent is in that range.
  Real scaled(int low, int high) {
    const Real mantissa = 1 + unit();
    return mantissa * two_to(between(low, high));
  }

  template <class List>
  const auto& pick(const List& list) {
    return list[below(std::size(list))];
  }
  template <class T>
  void shuffle(std::span<T> items) {
    for (std::size_t left = items.size(); left > 1; --left)
      std::swap(items[left - 1], items[below(left)]);
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace clproof::driver
