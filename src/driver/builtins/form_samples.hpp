#pragma once

#include "driver/builtins/form.hpp"

#include <vector>

namespace clproof::driver::builtins {

inline constexpr std::size_t zero_sign_sample = 1;

/// Inputs and expected results that serve every width of a form. A second sample, for a form with
/// signed zeros, judges only those. The last, for a form with recommended answers, has only those.
std::vector<Sample> samples_of(const Form& form, const Rules& rules, Random& random);

}  // namespace clproof::driver::builtins
