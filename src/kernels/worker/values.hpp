#pragma once

#include "harness/plan/array.hpp"
#include "kernels/description/description.hpp"

#include <cstdint>
#include <functional>
#include <optional>
#include <span>

// From what a kernel file gives to arrays of an argument's type.

namespace clproof {

inline long double value_at(const Array& values, std::size_t index) {
  return value_of(values.bits(index), values.type());
}

/// What an argument's values are made for.
struct ElementType {
  /// Nothing for a struct: the values then keep the type of their file.
  std::optional<ScalarType> scalar;
  std::size_t width = 1;
  /// Such as "global float4*".
  std::string declaration;
  /// For a struct: its size on the device, if that can be found. It costs a build.
  std::function<std::optional<std::size_t>()> struct_bytes;
};

/// Refuses a number that the type cannot hold. Floats are rounded.
Array numbers_as(std::span<const long double> numbers, const ElementType& type, const Place& place);

/// A file must be of the argument's own type. `count` is for a repeated value.
Array initial_values(const ValueSource& source, const ElementType& type, std::size_t count);

/// Expected floats keep their own precision, which may be more than the argument's.
Array expected_values(const ValueSource& source, const ElementType& type, std::size_t count);

Array random_array(const ArgumentEntry::Random& random, const ElementType& type, std::size_t count,
                   std::uint64_t seed);

}  // namespace clproof
