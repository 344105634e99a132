#include "harness/tune/space.hpp"

#include <clproof/error.hpp>
#include "core/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clproof {

bool Parameter::is_numeric() const {
  return std::all_of(values.begin(), values.end(), parse_number<double>);
}

Space::Space(std::vector<Parameter> parameters, const Constraint& allows, std::size_t max_points)
    : parameters_(std::move(parameters)) {
  constexpr std::uint64_t max_combinations = 20'000'000;
  std::uint64_t combinations = 1;
  for (const Parameter& parameter : parameters_) {
    if ((combinations *= parameter.values.size()) > max_combinations)
      throw InputError(fmt::format(
          "its parameters have over {} combinations; give them fewer values", max_combinations));
  }
  std::vector<std::size_t> digits(parameters_.size());
  for (Point point = 0; point < combinations && points_.size() < max_points; ++point) {
    if (!allows || allows(digits)) points_.push_back(point);
    for (std::size_t axis = digits.size(); axis-- > 0;) {
      if (++digits[axis] < parameters_[axis].values.size()) break;
      digits[axis] = 0;
    }
  }
}

std::vector<std::size_t> Space::digits_of(Point point) const {
  std::vector<std::size_t> digits(parameters_.size());
  std::size_t rest = point;
  for (std::size_t axis = digits.size(); axis-- > 0;) {
    digits[axis] = rest % parameters_[axis].values.size();
    rest /= parameters_[axis].values.size();
  }
  return digits;
}

Macros Space::macros_of(Point point) const {
  const std::vector<std::size_t> digits = digits_of(point);
  Macros macros;
  for (std::size_t axis = 0; axis < digits.size(); ++axis)
    macros[parameters_[axis].name] = parameters_[axis].values[digits[axis]];
  return macros;
}

std::optional<Space::Point> Space::point_of(const Macros& macros) const {
  if (macros.size() != parameters_.size()) return std::nullopt;
  std::size_t point = 0;
  for (const auto& [name, values] : parameters_) {
    const auto value = macros.contains(name)
                           ? std::find(values.begin(), values.end(), macros.at(name))
                           : values.end();
    if (value == values.end()) return std::nullopt;
    point = point * values.size() + (value - values.begin());
  }
  return std::binary_search(points_.begin(), points_.end(), point) ? std::optional<Point>(point)
                                                                   : std::nullopt;
}

std::vector<Space::Point> Space::neighbours_of(Point point, std::size_t parameter) const {
  std::size_t step = 1;
  for (std::size_t axis = parameter + 1; axis < parameters_.size(); ++axis)
    step *= parameters_[axis].values.size();
  const std::size_t first = point - digits_of(point)[parameter] * step;
  std::vector<Point> neighbours;
  for (std::size_t digit = 0; digit < parameters_[parameter].values.size(); ++digit) {
    const auto other = static_cast<Point>(first + digit * step);
    if (other != point && std::binary_search(points_.begin(), points_.end(), other))
      neighbours.push_back(other);
  }
  return neighbours;
}

std::string text_of(const Macros& macros, const std::vector<Parameter>& order) {
  std::string text;
  for (const Parameter& parameter : order)
    text +=
        fmt::format("{}{}={}", text.empty() ? "" : ",", parameter.name, macros.at(parameter.name));
  return text;
}

}  // namespace clproof
