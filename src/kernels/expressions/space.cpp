#include "kernels/expressions/space.hpp"

#include "core/base/option_error.hpp"

#include <algorithm>

namespace clproof::kernels {
namespace {

/// Tests combinations against the constraints. There may be millions, so each value is parsed once,
/// and is set only when it changes.
class ConstraintTest {
 public:
  ConstraintTest(const KernelDescription& description, const std::vector<Parameter>& parameters)
      : functions_(description.constraint_functions), evaluator_(description) {
    for (const auto& [name, values] : parameters) {
      Axis& axis = axes_.emplace_back(Axis{&values, &macros_[name], evaluator_.variable(name)});
      for (const std::string& text : values)
        axis.numbers.push_back(Number::parse(text).value_or(Number::undefined()));
    }
    for (const Formula& each : description.constraints)
      expressions_.push_back(&evaluator_.expression(each));
  }

  /// `digits` has the index of each parameter's value.
  bool allows(std::span<const std::size_t> digits) {
    for (std::size_t index = 0; index < axes_.size(); ++index) {
      Axis& axis = axes_[index];
      if (axis.current == digits[index]) continue;
      axis.current = digits[index];
      if (axis.variable != nullptr) *axis.variable = axis.numbers[axis.current];
      if (!functions_.empty()) *axis.macro = (*axis.texts)[axis.current];
    }
    evaluator_.update();
    return std::all_of(expressions_.begin(), expressions_.end(),
                       [](const Expression* each) { return (*each)().is_true(); }) &&
           std::all_of(functions_.begin(), functions_.end(),
                       [&](const auto& each) { return each(macros_); });
  }

 private:
  struct Axis {
    const std::vector<std::string>* texts;
    /// Where the functions and the expressions read the parameter's current value.
    std::string* macro;
    Number* variable;
    std::vector<Number> numbers;
    std::size_t current = SIZE_MAX;
  };

  const std::vector<std::function<bool(const Macros&)>>& functions_;
  Macros macros_;
  ExpressionEvaluator evaluator_;
  std::vector<const Expression*> expressions_;
  std::vector<Axis> axes_;
};

}  // namespace

Space space_of(const KernelDescription& description, const Macros& settings,
               std::size_t max_points) {
  std::vector<Parameter> parameters = description.parameters;
  for (auto& [name, values] : parameters) {
    if (settings.contains(name)) values = {settings.at(name)};
  }
  ConstraintTest test(description, parameters);
  Space space;
  try {
    space = Space(parameters, std::bind_front(&ConstraintTest::allows, &test), max_points);
  } catch (const InputError& error) {
    description.location.refuse(error.what());
  }
  if (!space.points().empty()) return space;
  const std::string problem =
      (description.constraints.empty() ? "constraints: "
                                       : description.constraints[0].location.prefix()) +
      "no combination of the parameters meets these";
  if (settings.empty()) throw InputError(problem);
  throw OptionError(problem + ", with those of ", "settings", "");
}

}  // namespace clproof::kernels
