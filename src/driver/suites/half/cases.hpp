#pragma once

#include "driver/numbers.hpp"

#include <cstddef>
#include <string>
#include <vector>

namespace clproof::driver::half {

using clproof::half::narrow;
using clproof::half::widen;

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
  Space space = Space::in_global;
  /// What a store converts from.
  ScalarType source = ScalarType::float32;
  KernelShape shape = KernelShape::plain;

  std::string function() const;
  std::string name() const;

  /// Number of halves from one vector to the next.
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

}  // namespace clproof::driver::half
