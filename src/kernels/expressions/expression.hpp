#pragma once

#include "kernels/expressions/number.hpp"

#include <functional>
#include <string>
#include <string_view>

namespace clproof::kernels {

/// Gives the value for the variables as they are now.
using Expression = std::function<Number()>;

/// Gives where a variable's value is kept, or null if there is no such variable.
using VariableLookup = std::function<const Number*(const std::string& name)>;

/// docs/kernels/kernel-files.md has the forms. A mistake throws InputError, with a clause that
/// names it.
Expression parse_expression(std::string_view text, const VariableLookup& lookup);

}  // namespace clproof::kernels
