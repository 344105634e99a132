#include "harness/plan/array.hpp"

#include "harness/plan/half.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cfloat>
#include <cstring>
#include <numeric>
#include <stdexcept>

namespace clproof {
namespace {

std::int64_t sign_extended(std::uint64_t bits, ScalarType type) {
  const std::size_t unused = 64 - 8 * size_of(type);
  return static_cast<std::int64_t>(bits << unused) >> unused;
}

}  // namespace

long double value_of(std::uint64_t bits, ScalarType type) {
  if (type == ScalarType::half) return half::widen(static_cast<std::uint16_t>(bits));
  if (type == ScalarType::float32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  if (type == ScalarType::float64) return std::bit_cast<double>(bits);
  if (is_signed_integer(type)) return sign_extended(bits, type);
  return bits;
}

std::uint64_t nearest_bits(long double value, ScalarType type) {
  if (type == ScalarType::half)
    return half::narrow(static_cast<double>(value), half::Rounding::nearest_even);
  if (type == ScalarType::float32) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  if (type == ScalarType::float64) return std::bit_cast<std::uint64_t>(static_cast<double>(value));
  const std::uint64_t bits =
      value < 0 ? static_cast<std::int64_t>(value) : static_cast<std::uint64_t>(value);
  return bits & UINT64_MAX >> (64 - 8 * size_of(type));
}

long double highest_of(ScalarType type) {
  if (type == ScalarType::half) return 65504;
  if (is_float(type)) return type == ScalarType::float32 ? FLT_MAX : DBL_MAX;
  return UINT64_MAX >> (64 - 8 * size_of(type) + (is_signed_integer(type) ? 1 : 0));
}

long double lowest_of(ScalarType type) {
  if (is_float(type)) return -highest_of(type);
  return is_signed_integer(type) ? -highest_of(type) - 1 : 0;
}

std::string show(std::uint64_t bits, ScalarType type) {
  if (is_signed_integer(type)) return std::to_string(sign_extended(bits, type));
  if (!is_float(type)) return std::to_string(bits);
  return fmt::format("{:#0{}x} ({})", bits, 2 + 2 * size_of(type),
                     static_cast<double>(value_of(bits, type)));
}

std::uint64_t bits_at(const std::byte* elements, std::size_t index, ScalarType type) {
  return with_bits_type(type, [&](auto bits) -> std::uint64_t {
    std::memcpy(&bits, elements + index * sizeof bits, sizeof bits);
    return bits;
  });
}

Array sorted_records(const Array& values, std::size_t length) {
  const ScalarType type = values.type();
  const std::uint64_t sign = sign_bit(type);
  std::vector<std::uint64_t> keys(values.size());
  for (std::size_t index = 0; index < keys.size(); ++index) {
    std::uint64_t bits = values.bits(index);
    if (is_float(type) && (bits & sign) != 0) bits ^= sign - 1;
    keys[index] = is_float(type) || is_signed_integer(type) ? bits ^ sign : bits;
  }
  std::vector<std::size_t> order(values.size() / length);
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return std::ranges::lexicographical_compare(std::span(keys).subspan(a * length, length),
                                                std::span(keys).subspan(b * length, length));
  });
  return make_array(type, values.size(), [&](std::size_t index) {
    return values.bits(order[index / length] * length + index % length);
  });
}

Array Array::as(ScalarType type) const {
  Array other = *this;
  other.type_ = type;
  other.bytes_ = bytes_.first(bytes_.size() / size_of(type) * size_of(type));
  return other;
}

Array Array::slice(std::size_t first, std::size_t count) const {
  if (empty()) return *this;
  if (first + count > size()) throw std::out_of_range("a slice passes the end of its array");
  Array part = *this;
  part.bytes_ = bytes_.subspan(first * size_of(type_), count * size_of(type_));
  return part;
}

}  // namespace clproof
