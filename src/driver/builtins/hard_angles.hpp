#pragma once

#include "driver/numbers.hpp"

#include <vector>

namespace clproof::driver::builtins {

/// For each exponent of a float type, the number that is closest to a multiple of pi/2. A range
/// reduction with too few digits of pi gets these wrong.
const std::vector<Real>& hard_angles(ScalarType type);

}  // namespace clproof::driver::builtins
