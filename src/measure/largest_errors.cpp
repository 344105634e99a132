#include "measure/largest_errors.hpp"

#include "base/text.hpp"

#include <fmt/format.h>

#include <cmath>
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
  // More than this is no rounding error, and the other measures say it better.
  constexpr double most_ulps = 1e6;
  std::vector<std::string> choices;
  if (ulps < most_ulps) choices.push_back(fmt::format("ulps = {}", std::ceil(ulps)));
  if (std::isfinite(relative))
    choices.push_back(fmt::format("relative = {:g}", rounded_up(relative)));
  if (std::isfinite(absolute))
    choices.push_back(fmt::format("absolute = {:g}", rounded_up(absolute)));
  return choices.empty() ? "" : fmt::format("it would pass with {}", fmt::join(choices, " or "));
}

}  // namespace clproof
