#include "harness/plan/allowed.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace clproof {
namespace {

// What is allowed is a few intervals, so if anything is not, one of their neighbours is not.
template <class Bits>
Bits not_allowed(const AllowedBits& allowed, Bits preferred) {
  if (!allowed.contains(preferred)) return preferred;
  for (const AllowedBits::Interval& interval : allowed.intervals()) {
    for (const Bits near :
         {static_cast<Bits>(interval.low - 1), static_cast<Bits>(interval.high + 1)}) {
      if (!allowed.contains(near)) preferred = near;
    }
  }
  return preferred;
}

}  // namespace

AllowedBits::AllowedBits(const Expected& expected, std::size_t index)
    : type_(expected.values.type()), sign_(sign_bit(type_)) {
  const std::uint64_t right = expected.values.bits(index);
  add(right, right);
  if (std::isnan(value_of(right, type_))) add_value(right);
  if (!expected.alternatives.empty() && expected.alternatives.bits(index) != right) {
    add_value(expected.alternatives.bits(index));
  }
  if (!expected.low.empty()) add_range(expected.low.bits(index), expected.high.bits(index));
}

void AllowedBits::add_value(std::uint64_t bits) {
  if (!std::isnan(value_of(bits, type_))) return add_range(bits, bits);
  for (const std::uint64_t sign : {std::uint64_t{0}, sign_}) {
    add(sign | (infinity_of(type_) + 1), sign | (sign_ - 1));
  }
}

// As unsigned integers, negative numbers come after the others, and negative floats are reversed.
void AllowedBits::add_range(std::uint64_t low, std::uint64_t high) {
  const long double min = value_of(low, type_);
  const long double max = value_of(high, type_);
  if (!(min <= max)) return;
  if (max >= 0) add(min > 0 ? low : 0, max > 0 ? high : 0);
  if (is_float(type_) && min <= 0) add(max < 0 ? high : sign_, low | sign_);
  if (!is_float(type_) && min < 0) add(low, max < 0 ? high : sign_ | (sign_ - 1));
}

bool AllowedBits::contains(std::uint64_t bits) const {
  const std::span<const Interval> all = intervals();
  return std::any_of(all.begin(), all.end(), [&](const Interval& interval) {
    return interval.low <= bits && bits <= interval.high;
  });
}

double error_ratio(const Expected& expected, std::size_t index, std::uint64_t actual) {
  const bool allowed = AllowedBits(expected, index).contains(actual);
  double ratio = std::numeric_limits<double>::quiet_NaN();
  if (!expected.low.empty()) {
    const ScalarType type = expected.values.type();
    const long double right = value_of(expected.values.bits(index), type);
    const long double error = value_of(actual, type) - right;
    const Array& end = error < 0 ? expected.low : expected.high;
    ratio = static_cast<double>(error / (value_of(end.bits(index), type) - right));
  }
  if (allowed) return ratio <= 1 ? std::max(ratio, 0.0) : 0;
  return ratio > 1 ? ratio : std::numeric_limits<double>::infinity();
}

Array poison_for(const Expected& expected, bool nans) {
  const ScalarType type = expected.values.type();
  return with_bits_type(type, [&]<class Bits>(Bits /*zero*/) {
    // The top bit of an exponent turns a NaN into a number. The low bits keep the result from being
    // a natural wrong answer, such as INT_MIN for 0.
    const auto flipped = static_cast<Bits>(sign_bit(type) >> 1U | 0x1bU);
    const auto* right = reinterpret_cast<const Bits*>(expected.values.bytes().data());
    const auto* second = reinterpret_cast<const Bits*>(expected.alternatives.bytes().data());
    std::vector<Bits> poison(right, right + expected.values.size());
    for (Bits& bits : poison) bits ^= flipped;
    if (nans && is_float(type) && second == nullptr) {
      const auto nan = static_cast<Bits>(infinity_of(type) | 0x1bU);
      std::transform(right, right + poison.size(), poison.begin(), [&](Bits bits) {
        return (bits & (sign_bit(type) - 1)) > infinity_of(type) ? static_cast<Bits>(bits ^ flipped)
                                                                 : nan;
      });
      return Array(std::move(poison), type);
    }

    const bool ranges = !expected.low.empty();
    for (std::size_t index = 0; (ranges || second != nullptr) && index < poison.size(); ++index) {
      if (!ranges && second[index] == right[index]) continue;
      poison[index] = not_allowed(AllowedBits(expected, index), poison[index]);
    }
    return Array(std::move(poison), type);
  });
}

}  // namespace clproof
