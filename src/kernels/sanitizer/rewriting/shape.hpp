#pragma once

#include "kernels/sanitizer/parsing/syntax.hpp"

namespace clproof::kernels::sanitizer {

inline constexpr unsigned all_lanes = 0xffff;

/// How a value lies in memory. A taint has a bit for each of up to 16 lanes: a vector's components,
/// or equal parts of a struct or an array.
struct Shape {
  static Shape of(const Type& type);
  /// Some components in a row, which need not be aligned as a vector.
  static Shape of(std::size_t count, std::size_t component_bytes);

  std::size_t bytes = 0;
  /// The size of the aligned pieces that it is made of.
  std::size_t unit = 1;
  std::size_t lane_bytes = 1;
  /// Those that are accessed, which leaves out padding.
  unsigned lanes = 0;
};

/// Some byte of a value.
struct Position {
  Shape shape;
  std::size_t offset = 0;
};

/// The expression for the taint that a value gains when `bytes` are copied to it from another.
std::string copied_taint(const std::string& taint, const Position& from, const Position& to,
                         std::size_t bytes);

/// A choice of a vector's components, in order.
struct Swizzle {
  /// Components from `first` on.
  static Swizzle run(std::size_t first, std::size_t count);
  /// What a name such as "xy", "s01" or "hi" chooses from these.
  Swizzle then(const std::string& name) const;

  unsigned mask() const;
  /// The arguments that `clp_gather` and `clp_scatter` take.
  std::string text() const;

  std::vector<std::size_t> lanes;
};

}  // namespace clproof::kernels::sanitizer
