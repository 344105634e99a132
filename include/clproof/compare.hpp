#pragma once

#include <clproof/api.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <span>
#include <string>
#include <vector>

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

  /// It is 0 if both sides are all NaNs, which shows only that neither was computed.
  std::size_t compared = 0;
  std::size_t failures = 0;
  /// The element furthest past, or nearest to, its tolerance.
  Element worst{};
  /// The worst by each measure, so that any one of them would pass every element.
  Tolerance largest_errors{};

  /// Comparing nothing proves nothing, so that does not pass.
  bool passed() const { return failures == 0 && compared > 0; }
  /// One line, starting "Passed!" or "Failed". A failure gives the tolerance that would pass.
  std::string summary() const;
};

/// Compares every element. Throws InputError if the sizes differ, or a tolerance is infinite.
CLPROOF_API Comparison compare(std::span<const float> expected, std::span<const float> actual,
                               const Tolerance& tolerance = {});
CLPROOF_API Comparison compare(std::span<const double> expected, std::span<const double> actual,
                               const Tolerance& tolerance = {});
/// Floats against a more precise reference. Ulps count from the reference itself, as in a
/// KernelTest, and are rounded up. The float that is nearest to it always passes.
CLPROOF_API Comparison compare(std::span<const double> expected, std::span<const float> actual,
                               const Tolerance& tolerance = {});

/// A long double holds any integer.
CLPROOF_API Comparison compare_integers(std::span<const long double> expected,
                                        std::span<const long double> actual,
                                        const Tolerance& tolerance);

/// For integers, whose ulp is 1.
template <std::ranges::contiguous_range Array>
requires std::integral<std::ranges::range_value_t<Array>> Comparison
compare(const Array& expected, std::span<const std::ranges::range_value_t<Array>> actual,
        const Tolerance& tolerance = {}) {
  const std::vector<long double> right(std::ranges::begin(expected), std::ranges::end(expected));
  return compare_integers(right, std::vector<long double>(actual.begin(), actual.end()), tolerance);
}

}  // namespace clproof
