#include "harness/measure/largest_errors.hpp"

#include "core/base/text.hpp"

#include <fmt/format.h>

#include <vector>

namespace clproof {

double rounded_up(double value) {
  const auto rounded = [](double exact) {
    return parse_number<double>(fmt::format("{:.1e}", exact)).value_or(exact);
  };
  // A fraction was itself rounded, and perhaps down.
  const double least = value == std::floor(value) ? value : value * (1 + 1e-12);
  const double nearest = rounded(least);
  return nearest >= least ? nearest
                          : rounded(nearest + std::pow(10, std::floor(std::log10(least)) - 1));
}

std::string LargestErrors::suggestion() const {
  // A wider tolerance would only hide the bug.
  constexpr double max_share = 0.1;
  constexpr double max_share_of_largest = 0.002;
  constexpr double max_ulps = 1e6;
  std::vector<std::string> choices;
  if (relative < max_share) {
    if (ulps < max_ulps) choices.push_back(fmt::format("ulps = {}", std::ceil(ulps)));
    choices.push_back(fmt::format("relative = {:g}", rounded_up(relative)));
  }
  if (absolute < max_share_of_largest * (largest_expected > 0 ? largest_expected : 1))
    choices.push_back(fmt::format("absolute = {:g}", rounded_up(absolute)));
  return choices.empty() ? ""
                         : fmt::format("if that is only rounding, it would pass with {}",
                                       fmt::join(choices, " or "));
}

}  // namespace clproof
