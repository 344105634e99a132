#pragma once

#include "checks/half/conversion.hpp"

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace clproof::half {

enum class Space { global, local, private_, constant };  // NOLINT(readability-identifier-naming)

/// The type of a buffer's elements.
enum class Element { half, float32, float64 };

/// The code around the built-in. docs/checking.md says what each is meant to catch.
enum class Shape {
  plain,
  shifted,
  adjacent,
  invariant,
  invariant_shifted,
  arithmetic,
  round_trip,
  tiny,
  exhaustive,
};

struct Case {
  bool store = false;
  bool aligned = false;
  std::size_t width = 1;
  Rounding rounding = Rounding::standard;
  Space space = Space::global;
  /// What a store converts from.
  Element source = Element::float32;
  Shape shape = Shape::plain;

  std::string function() const;
  std::string name() const;

  /// Halves from one vector to the next.
  std::size_t pitch() const { return aligned && width == 3 ? 4 : width; }
  Element input() const { return !store || shape == Shape::round_trip ? Element::half : source; }
  Element output() const { return store ? Element::half : Element::float32; }
  bool invariant() const { return shape == Shape::invariant || shape == Shape::invariant_shifted; }
};

std::vector<Case> all_cases();

std::string_view name_of(Space space);
std::size_t size_of(Element element);

}  // namespace clproof::half
