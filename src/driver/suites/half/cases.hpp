#pragma once

#include "driver/numbers.hpp"
#include "harness/plan/array.hpp"

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace clproof::driver::half {

using clproof::half::narrow;
using clproof::half::widen;

enum class Space { global, local, private_, constant };  // NOLINT(readability-identifier-naming)

/// The code around the built-in. docs/driver/checking.md says what each is meant to catch.
enum class KernelShape {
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
  ScalarType source = ScalarType::float32;
  KernelShape shape = KernelShape::plain;

  std::string function() const;
  std::string name() const;

  /// Halves from one vector to the next.
  std::size_t pitch() const { return aligned && width == 3 ? 4 : width; }
  ScalarType input() const {
    return !store || shape == KernelShape::round_trip ? ScalarType::half : source;
  }
  ScalarType output() const { return store ? ScalarType::half : ScalarType::float32; }
  bool invariant() const {
    return shape == KernelShape::invariant || shape == KernelShape::invariant_shifted;
  }
};

std::vector<Case> all_cases();

std::string_view name_of(Space space);

}  // namespace clproof::driver::half
