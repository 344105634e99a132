#pragma once

#include <clproof/api.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace clproof {

/// An element passes if it is within any one of these. The default asks for equality.
/// A NaN matches only a NaN, and an infinity only itself.
struct Tolerance {
  double absolute = 0;
  double relative = 0;  ///< Of the expected value.
  std::uint64_t ulps = 0;
};

struct CLPROOF_API Comparison {
  struct Element {
    std::size_t index = 0;
    double expected = 0;
    double actual = 0;
    double absolute_error = 0;
    double relative_error = 0;
    std::uint64_t ulps = 0;
  };

  std::size_t compared = 0;
  std::size_t failures = 0;
  /// The element furthest past, or nearest to, its tolerance.
  Element worst;

  bool passed() const { return failures == 0; }
  /// One line, starting "Passed!" or "Failed".
  std::string summary() const;
};

/// Compares every element. Throws InputError if the sizes differ.
CLPROOF_API Comparison compare(std::span<const float> expected, std::span<const float> actual,
                               const Tolerance& tolerance = {});
CLPROOF_API Comparison compare(std::span<const double> expected, std::span<const double> actual,
                               const Tolerance& tolerance = {});

}  // namespace clproof
