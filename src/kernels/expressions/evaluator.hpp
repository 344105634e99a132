#pragma once

#include <clproof/kernel.hpp>
#include "kernels/description/description.hpp"
#include "kernels/expressions/expression.hpp"

namespace clproof::kernels {

/// Evaluates a description's formulas exactly. Their names are the numeric parameters and the
/// scalar arguments. A malformed formula, or arguments that depend on each other, throw InputError.
/// The description must outlive this.
class ExpressionEvaluator {
 public:
  explicit ExpressionEvaluator(const KernelDescription& description, const Macros& macros = {});
  ExpressionEvaluator(const ExpressionEvaluator&) = delete;
  ExpressionEvaluator& operator=(const ExpressionEvaluator&) = delete;

  void set(const Macros& macros);
  /// Where a name's value is kept. It is null for a parameter whose values are not all numbers.
  Number* variable(const std::string& parameter);
  /// Evaluates the arguments again, after a change through `variable`.
  void update();

  /// The parsed formula, which lasts as long as the evaluator does.
  const Expression& expression(const Formula& formula);
  /// Throws InvalidCandidate if an expression's value is undefined.
  Number value(const Formula& formula);
  /// Throws InvalidCandidate unless the value is a whole number of `least` or more.
  std::size_t count(const Formula& formula, std::int64_t least = 1);
  /// Throws InvalidCandidate unless the work-groups divide the work-items and may suit the device.
  Range range(const KernelCall& call, const DeviceInfo& device);

 private:
  std::map<std::string, Number> variables_;
  /// Arguments that are expressions. Each comes after those that it names.
  std::vector<std::pair<Number*, const Expression*>> derived_;
  std::map<const Formula*, Expression> expressions_;
};

/// The combinations of the parameters' values that meet the constraints. Parameters in `settings`
/// keep that value. Throws InputError if there is no combination.
Space space_of(const KernelDescription& description, const Macros& settings,
               std::size_t max_points = SIZE_MAX);

}  // namespace clproof::kernels
