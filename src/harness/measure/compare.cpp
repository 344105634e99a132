#include <clproof/compare.hpp>

#include <clproof/error.hpp>
#include "harness/measure/largest_errors.hpp"
#include "harness/plan/ulp_scale.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>
#include <type_traits>

namespace clproof {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

// Rounded up, which keeps the verdict against a whole number. The nearest value counts as 0.
template <class T>
std::uint64_t whole_ulps(long double expected, T actual) {
  if (static_cast<T>(expected) == actual) return 0;
  if constexpr (std::is_same_v<T, long double>) {  // It holds an integer, whose ULP is 1.
    return static_cast<std::uint64_t>(std::abs(actual - expected));
  } else {
    static const UlpScale scale(scalar_type<T>());
    return static_cast<std::uint64_t>(
        std::ceil(scale.distance(expected, nearest_bits(actual, scalar_type<T>()))));
  }
}

template <class Reference, class T>
Comparison::Element measure_element(std::size_t index, Reference expected, T actual) {
  Comparison::Element element{index, static_cast<double>(expected), static_cast<double>(actual)};
  const auto nearest = static_cast<T>(expected);
  const bool finite = std::isfinite(nearest) && std::isfinite(actual);
  const bool same = finite ? expected == actual
                           : nearest == actual || (std::isnan(nearest) && std::isnan(actual));
  if (same) return element;
  element.absolute_error =
      finite ? static_cast<double>(
                   std::abs(static_cast<std::common_type_t<T, double>>(actual) - expected))
             : infinity;
  element.relative_error = finite ? element.absolute_error / std::abs(element.expected) : infinity;
  element.ulps = finite ? whole_ulps(expected, actual) : std::numeric_limits<std::uint64_t>::max();
  return element;
}

// It rounds as `UlpScale::limit` does, so that the two agree at a tolerance's very edge.
bool is_within(const Tolerance& tolerance, long double expected, long double actual) {
  const double radius = radius_of(tolerance.absolute, tolerance.relative, expected);
  return expected - radius <= actual && actual <= expected + radius;
}

// The smallest of each tolerance that passes an element, whose errors may have been rounded down.
Tolerance needed_by(const Comparison::Element& element, long double expected, long double actual) {
  Tolerance needed{element.absolute_error, element.relative_error, element.ulps};
  if (!is_within({.absolute = needed.absolute}, expected, actual))
    needed.absolute = std::nextafter(needed.absolute, infinity);
  if (!is_within({.relative = needed.relative}, expected, actual))
    needed.relative = std::nextafter(needed.relative, infinity);
  return needed;
}

// The error divided by the most generous tolerance.
double error_ratio(const Tolerance& tolerance, const Comparison::Element& element) {
  if (std::isinf(element.absolute_error)) return infinity;
  return std::min({element.absolute_error / tolerance.absolute,
                   element.relative_error / tolerance.relative,
                   static_cast<double>(element.ulps) / static_cast<double>(tolerance.ulps)});
}

template <class Reference, class T>
Comparison compare_all(std::span<const Reference> expected, std::span<const T> actual,
                       const Tolerance& tolerance) {
  if (expected.size() != actual.size()) {
    throw InputError(fmt::format("cannot compare {} expected values with {} actual ones",
                                 expected.size(), actual.size()));
  }
  for (const double allowed : {tolerance.absolute, tolerance.relative}) {
    if (allowed < 0 || !std::isfinite(allowed))
      throw InputError("a tolerance must be finite, and zero or more");
  }
  Comparison result{.compared = expected.size()};
  double worst_ratio = -1;
  for (std::size_t index = 0; index < expected.size(); ++index) {
    const Comparison::Element element = measure_element(index, expected[index], actual[index]);
    double ratio = 0;
    // The nearest float passes with no tolerance, however far it is from a double.
    if (element.ulps > 0) {
      ratio = error_ratio(tolerance, element);
      const bool passes =
          std::isfinite(element.absolute_error) &&
          (element.ulps <= tolerance.ulps || is_within(tolerance, expected[index], actual[index]));
      if (!passes) ++result.failures;
      const Tolerance needed = needed_by(element, expected[index], actual[index]);
      Tolerance& largest = result.largest_errors;
      largest = {std::max(largest.absolute, needed.absolute),
                 std::max(largest.relative, needed.relative), std::max(largest.ulps, needed.ulps)};
    }
    if (std::tie(ratio, element.ulps) > std::tie(worst_ratio, result.worst.ulps)) {
      worst_ratio = ratio;
      result.worst = element;
    }
  }
  const auto is_nan = [](Reference value) { return std::isnan(value); };
  if (result.failures == 0 && std::all_of(expected.begin(), expected.end(), is_nan))
    result.compared = 0;
  return result;
}

}  // namespace

std::string Comparison::summary() const {
  if (compared == 0) {
    return std::isnan(worst.expected) ? "Failed: every expected value is a NaN"
                                      : "Failed: there were no elements to compare";
  }
  const LargestErrors largest{largest_errors.absolute, largest_errors.relative,
                              static_cast<double>(largest_errors.ulps), std::abs(worst.expected)};
  // An integer's ULP is 1, and a wrong integer is never rounding.
  const std::string advice =
      passed() || largest.absolute == largest.ulps ? "" : largest.suggestion();
  return fmt::format(
      "{} {} of {} elements are out of tolerance. Worst is [{}]: expected {}, got {} "
      "(absolute {:.3g}, relative {:.3g}, {} ulp){}{}",
      passed() ? "Passed!" : "Failed:", failures, compared, worst.index, worst.expected,
      worst.actual, worst.absolute_error, worst.relative_error, worst.ulps,
      advice.empty() ? "" : "; ", advice);
}

Comparison compare(std::span<const float> expected, std::span<const float> actual,
                   const Tolerance& tolerance) {
  return compare_all(expected, actual, tolerance);
}

Comparison compare(std::span<const double> expected, std::span<const double> actual,
                   const Tolerance& tolerance) {
  return compare_all(expected, actual, tolerance);
}

Comparison compare(std::span<const double> expected, std::span<const float> actual,
                   const Tolerance& tolerance) {
  return compare_all(expected, actual, tolerance);
}

Comparison compare_integers(std::span<const long double> expected,
                            std::span<const long double> actual, const Tolerance& tolerance) {
  return compare_all(expected, actual, tolerance);
}

}  // namespace clproof
