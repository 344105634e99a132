#pragma once

#include "core/base/scalar_type.hpp"

#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace clproof {

inline std::uint64_t sign_bit(ScalarType type) {
  return std::uint64_t{1} << (8 * size_of(type) - 1);
}

/// The bits of a float type's infinity. Any greater bits, once the sign is dropped, are a NaN.
constexpr std::uint64_t infinity_of(ScalarType type) {
  if (type == ScalarType::half) return 0x7c00;
  return type == ScalarType::float32 ? 0x7f800000 : 0x7ff0000000000000;
}

/// The exact value of an element, given its bits.
long double value_of(std::uint64_t bits, ScalarType type);
/// The bits of the nearest float, or of an integer that is in range.
std::uint64_t nearest_bits(long double value, ScalarType type);
/// The ends of a type's finite range.
long double lowest_of(ScalarType type);
long double highest_of(ScalarType type);
/// Such as "0x3c00 (1)" for a half, or "-7" for an int.
std::string show(std::uint64_t bits, ScalarType type);

/// Calls `body` with a zero of the unsigned integer type that is as large as `type`.
template <class Body>
auto with_bits_type(ScalarType type, const Body& body) {
  const std::size_t size = size_of(type);
  if (size == 1) return body(std::uint8_t{});
  if (size == 2) return body(std::uint16_t{});
  return size == 4 ? body(std::uint32_t{}) : body(std::uint64_t{});
}

std::uint64_t bits_at(const std::byte* elements, std::size_t index, ScalarType type);

/// Elements that never change. Copies and slices share them.
class Array {
 public:
  Array() = default;

  /// The bytes of `values`, as elements of `type`.
  template <class T>
  Array(std::vector<T> values, ScalarType type) : type_(type) {
    const auto owner = std::make_shared<const std::vector<T>>(std::move(values));
    bytes_ = std::as_bytes(std::span(*owner));
    owner_ = owner;
  }

  template <class T>
  Array(std::vector<T> values) : Array(std::move(values), scalar_type<T>()) {}

  ScalarType type() const { return type_; }
  std::span<const std::byte> bytes() const { return bytes_; }
  std::size_t size() const { return bytes_.size() / size_of(type_); }
  bool empty() const { return bytes_.empty(); }
  std::uint64_t bits(std::size_t index) const { return bits_at(bytes_.data(), index, type_); }

  /// The same bytes, as many elements of another type as they fill.
  Array as(ScalarType type) const;
  /// An empty array stays empty.
  Array slice(std::size_t first, std::size_t count) const;

 private:
  ScalarType type_ = ScalarType::uint8;
  std::span<const std::byte> bytes_;
  std::shared_ptr<const void> owner_;
};

/// Records of `length` values each, in the order of their values.
Array sorted_records(const Array& values, std::size_t length);

/// An array whose element `index` has the bits `bits_of(index)`.
template <class Bits>
Array make_array(ScalarType type, std::size_t count, const Bits& bits_of) {
  return with_bits_type(type, [&]<class T>(T /*zero*/) {
    std::vector<T> elements(count);
    for (std::size_t index = 0; index < count; ++index)
      elements[index] = static_cast<T>(bits_of(index));
    return Array(std::move(elements), type);
  });
}

}  // namespace clproof
