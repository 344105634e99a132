#include "kernels/space.hpp"

#include "core/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clproof {
namespace {

constexpr std::uint64_t most_combinations = 20'000'000;

}  // namespace

Space::Space(const KernelFile& file, const Macros& fixed, std::size_t most)
    : file_(file), calculator_(file), parameters_(file.parameters) {
  std::uint64_t combinations = 1;
  for (Parameter& parameter : parameters_) {
    if (fixed.contains(parameter.name)) parameter.values = {fixed.at(parameter.name)};
    combinations *= parameter.values.size();
    if (combinations <= most_combinations) continue;
    throw InputError(
        fmt::format("{}: its parameters have over {} combinations; give them fewer values",
                    file.call.place.file, most_combinations));
  }
  find_points(most);
  if (!points_.empty()) return;
  file.constraints[0].place.refuse(fmt::format("no combination of the parameters meets these{}",
                                               fixed.empty() ? "" : ", with those of --set"));
}

void Space::find_points(std::size_t most) {
  struct Wheel {
    Number* variable;
    std::vector<Number> numbers;
    std::size_t at = 0;
  };
  Number unused;
  std::vector<Wheel> wheels;
  for (const auto& [name, values] : parameters_) {
    Number* variable = calculator_.variable(name);
    Wheel& wheel = wheels.emplace_back(Wheel{variable == nullptr ? &unused : variable});
    for (const std::string& text : values)
      wheel.numbers.push_back(Number::parse(text).value_or(Number::undefined()));
    *wheel.variable = wheel.numbers[0];
  }
  std::vector<const Expression*> constraints;
  constraints.reserve(file_.constraints.size());
  for (const Formula& each : file_.constraints)
    constraints.push_back(&calculator_.expression(each));
  const auto holds = [](const Expression* constraint) { return (*constraint)().is_true(); };
  for (Point point = 0; points_.size() < most; ++point) {
    calculator_.update();
    if (std::all_of(constraints.begin(), constraints.end(), holds)) points_.push_back(point);
    auto wheel = wheels.rbegin();
    for (; wheel != wheels.rend(); ++wheel) {
      if (++wheel->at == wheel->numbers.size()) wheel->at = 0;
      *wheel->variable = wheel->numbers[wheel->at];
      if (wheel->at != 0) break;
    }
    if (wheel == wheels.rend()) return;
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

std::vector<Space::Point> Space::neighbours_of(Point point) const {
  const std::vector<std::size_t> digits = digits_of(point);
  std::vector<Point> neighbours;
  std::size_t step = 1;
  for (std::size_t axis = digits.size(); axis-- > 0; step *= parameters_[axis].values.size()) {
    for (std::size_t digit = 0; digit < parameters_[axis].values.size(); ++digit) {
      const auto other = static_cast<Point>(point - digits[axis] * step + digit * step);
      if (other != point && std::binary_search(points_.begin(), points_.end(), other))
        neighbours.push_back(other);
    }
  }
  return neighbours;
}

Range Space::range_of(Point point, const DeviceInfo& device) {
  calculator_.set(macros_of(point));
  return calculator_.range(file_.call, device);
}

Macros default_macros(const KernelFile& file, const Macros& fixed) {
  const Space space(file, fixed, 1);
  return space.macros_of(space.points()[0]);
}

std::string text_of(const Macros& macros, const std::vector<Parameter>& order) {
  std::string text;
  for (const Parameter& parameter : order)
    text +=
        fmt::format("{}{}={}", text.empty() ? "" : ",", parameter.name, macros.at(parameter.name));
  return text;
}

}  // namespace clproof
