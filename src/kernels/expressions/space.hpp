#pragma once

#include "harness/tune/space.hpp"
#include "kernels/expressions/evaluator.hpp"
#include "kernels/description/description.hpp"

namespace clproof {

/// The combinations of a file's parameters that meet its constraints. Those in `fixed` keep that
/// value. Throws InputError if there is none.
Space space_of(const KernelFile& file, const Macros& fixed, std::size_t max_points = SIZE_MAX);

/// The first of those combinations.
Macros default_macros(const KernelFile& file, const Macros& fixed = {});

}  // namespace clproof
