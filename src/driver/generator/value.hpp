#pragma once

#include "driver/generator/operations.hpp"
#include "driver/generator/tree.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace clproof::driver::generator {

/// The bytes of a value of any type, laid out as on a little-endian device.
struct Value {
  static Value of(std::uint64_t bits);

  Int lane(const Type& type, std::size_t index = 0) const;
  /// Keeps the low bits of `number`.
  void set_lane(const Type& type, std::size_t index, Int number);

  std::array<std::byte, max_value_bytes> bytes{};
};

/// An operation, lane by lane. Throws Undefined.
Value apply(const Operation& operation, const Type& type, std::span<const Value> operands);

/// The value of an expression that needs only its children's values. Throws Undefined.
Value combine(const Node& node, std::span<const Value> children);

}  // namespace clproof::driver::generator
