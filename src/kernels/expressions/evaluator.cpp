#include "kernels/expressions/evaluator.hpp"

#include "core/base/option_error.hpp"
#include "core/runtime/group_size.hpp"

#include <set>

namespace clproof::kernels {
namespace {

// The limit on one size, and on the product of the global sizes.
constexpr std::int64_t max_count = std::int64_t{1} << 48;

Expression parse_formula(const Formula& formula, const VariableLookup& lookup) {
  if (formula.number) return [value = Number::of(formula.number->value)] { return value; };
  try {
    return parse_expression(formula.text, lookup);
  } catch (const InputError& error) {
    formula.location.refuse(fmt::format("in {}, {}", quote(formula.text), error.what()));
  }
}

struct ScalarArgument {
  const Formula* formula;
  /// The variables that its formula names.
  std::set<std::string> dependencies;
};

using ScalarArguments = std::map<std::string, ScalarArgument>;

// A topological sort. `path` holds the arguments that are waiting for this one.
void add_after_dependencies(const std::string& name, const ScalarArguments& arguments,
                            std::vector<std::string>& path, std::vector<std::string>& order) {
  if (!arguments.contains(name) || std::ranges::count(order, name) > 0) return;
  if (const auto first = std::find(path.begin(), path.end(), name); first != path.end()) {
    arguments.at(name).formula->location.refuse(fmt::format(
        "it depends on itself: {} needs {}", fmt::join(first, path.end(), " needs "), name));
  }
  path.push_back(name);
  for (const std::string& dependency : arguments.at(name).dependencies)
    add_after_dependencies(dependency, arguments, path, order);
  path.pop_back();
  order.push_back(name);
}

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

  const std::vector<ConstraintFunction>& functions_;
  Macros macros_;
  ExpressionEvaluator evaluator_;
  std::vector<const Expression*> expressions_;
  std::vector<Axis> axes_;
};

}  // namespace

ExpressionEvaluator::ExpressionEvaluator(const KernelDescription& description,
                                         const Macros& macros) {
  for (const Parameter& parameter : description.parameters) {
    if (parameter.is_numeric()) variables_[parameter.name] = {};
  }
  ScalarArguments arguments;
  for (const auto& [name, entry] : description.arguments) {
    if (entry.lanes.size() == 1 && variables_.try_emplace(name).second)
      arguments[name] = {entry.lanes.data()};
  }
  for (auto& each : arguments) {
    ScalarArgument& argument = each.second;
    expressions_[argument.formula] = parse_formula(*argument.formula, [&](const std::string& name) {
      argument.dependencies.insert(name);
      return variable(name);
    });
  }
  std::vector<std::string> path;
  std::vector<std::string> order;
  for (const auto& [name, argument] : arguments)
    add_after_dependencies(name, arguments, path, order);
  for (const std::string& name : order) {
    const ScalarArgument& argument = arguments.at(name);
    const Expression& compute = expressions_.at(argument.formula);
    variables_[name] = compute();
    if (!argument.dependencies.empty()) derived_.emplace_back(&variables_[name], &compute);
  }
  set(macros);
}

Number* ExpressionEvaluator::variable(const std::string& parameter) {
  const auto found = variables_.find(parameter);
  return found == variables_.end() ? nullptr : &found->second;
}

void ExpressionEvaluator::set(const Macros& macros) {
  for (const auto& [name, text] : macros) {
    if (Number* number = variable(name))
      *number = Number::parse(text).value_or(Number::undefined());
  }
  update();
}

void ExpressionEvaluator::update() {
  for (const auto& [number, compute] : derived_) *number = (*compute)();
}

const Expression& ExpressionEvaluator::expression(const Formula& formula) {
  if (const auto found = expressions_.find(&formula); found != expressions_.end())
    return found->second;
  Expression parsed =
      parse_formula(formula, [this](const std::string& name) { return variable(name); });
  return expressions_[&formula] = std::move(parsed);
}

Number ExpressionEvaluator::value(const Formula& formula) {
  Number number = expression(formula)();
  if (number.is_defined() || formula.number) return number;
  throw formula.location.invalid(
      quote(formula.text) +
      " has no value: it divides by zero, is too large, or gives a function a "
      "number that it does not take");
}

std::size_t ExpressionEvaluator::count(const Formula& formula, std::int64_t least) {
  const Number number = value(formula);
  if (number.is_whole() && number >= Number(least) && number <= Number(max_count))
    return static_cast<std::size_t>(number.rounded());
  const std::string given = formula.number ? "it" : quote(formula.text);
  throw formula.location.invalid(fmt::format(
      "{} is {}, which is not a whole number from {} to 2^48", given, number.text(), least));
}

Range ExpressionEvaluator::range(const KernelCall& call, const DeviceInfo& device) {
  Range range;
  long double items = 1;
  for (const Formula& size : call.global) items *= range.global.emplace_back(count(size));
  if (items > max_count) throw call.global[0].location.invalid("that is over 2^48 work-items");
  for (const Formula& size : call.local) range.local.push_back(count(size));
  for (const Formula& start : call.offset) range.offset.push_back(count(start, 0));
  if (const std::string problem = group_size_problem(range, device); !problem.empty()) {
    throw call.local[0].location.invalid(problem);
  }
  return range;
}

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
