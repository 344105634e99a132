#pragma once

#include "harness/tune/space.hpp"
#include "kernels/description/description.hpp"
#include "kernels/expressions/evaluator.hpp"

namespace clproof::kernels {

/// The combinations of the parameters' values that meet the constraints. Parameters in `settings`
/// keep that value. Throws InputError if there is no combination.
Space space_of(const KernelDescription& description, const Macros& settings,
               std::size_t max_points = SIZE_MAX);

}  // namespace clproof::kernels
