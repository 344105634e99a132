#include "kernels/expressions/space.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clproof {

Space space_of(const KernelFile& file, const Macros& fixed, std::size_t max_points) {
  // Each value is parsed once and set only when it changes, because there may be millions of
  // points.
  struct Axis {
    Number* variable;
    std::vector<Number> numbers;
    std::size_t current = SIZE_MAX;
  };
  Calculator calculator(file);
  std::vector<Parameter> parameters = file.parameters;
  std::vector<Axis> axes;
  for (auto& [name, values] : parameters) {
    if (fixed.contains(name)) values = {fixed.at(name)};
    Axis& axis = axes.emplace_back(Axis{calculator.variable(name)});
    for (const std::string& text : values)
      axis.numbers.push_back(Number::parse(text).value_or(Number::undefined()));
  }
  std::vector<const Expression*> constraints;
  constraints.reserve(file.constraints.size());
  for (const Formula& each : file.constraints) constraints.push_back(&calculator.expression(each));

  const auto allows = [&](std::span<const std::size_t> digits) {
    for (std::size_t index = 0; index < axes.size(); ++index) {
      Axis& axis = axes[index];
      if (axis.variable != nullptr && axis.current != digits[index])
        *axis.variable = axis.numbers[axis.current = digits[index]];
    }
    calculator.update();
    return std::all_of(constraints.begin(), constraints.end(),
                       [](const Expression* constraint) { return (*constraint)().is_true(); });
  };
  Space space;
  try {
    space = Space(parameters, allows, max_points);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file.call.place.file, error.what()));
  }
  if (space.points().empty()) {
    file.constraints[0].place.refuse(fmt::format("no combination of the parameters meets these{}",
                                                 fixed.empty() ? "" : ", with those of --set"));
  }
  return space;
}

Macros default_macros(const KernelFile& file, const Macros& fixed) {
  const Space space = space_of(file, fixed, 1);
  return space.macros_of(space.points()[0]);
}

}  // namespace clproof
