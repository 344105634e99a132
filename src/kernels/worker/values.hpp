#pragma once

#include "harness/plan/array.hpp"
#include "kernels/description/description.hpp"

// Turns the values that a description gives into arrays of an argument's type.

namespace clproof::kernels {

inline long double value_at(const Array& values, std::size_t index) {
  return value_of(values.bits(index), values.type());
}

/// The type of an argument's elements.
struct ElementType {
  /// A struct has no scalar type, and its values keep the type of their file.
  std::optional<ScalarType> scalar;
  std::size_t width = 1;
  /// The declaration, such as "global float4*".
  std::string declaration;
  /// Gives a struct's size on the device, if that can be found. It costs a build.
  std::function<std::optional<std::size_t>()> struct_bytes;
};

/// Refuses a number that the type cannot hold. Floats are rounded.
Array numbers_as(std::span<const GivenNumber> numbers, const ElementType& type,
                 const KeyLocation& location);

/// A file must be of the argument's own type. `count` is for a repeated value.
Array initial_values(const ValueSource& source, const ElementType& type, std::size_t count);

/// Expected floats keep their own precision, which may be more than the argument's.
Array expected_values(const ValueSource& source, const ElementType& type, std::size_t count);

Array random_array(const RandomValues& random, const ElementType& type, std::size_t count,
                   std::uint64_t seed);

}  // namespace clproof::kernels
