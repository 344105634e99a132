#pragma once

#include "common/report.hpp"

namespace clproof {

/// The --scale flag of the commands that run benchmarks.
void declare_scale(Arguments& arguments, double& scale);

/// The --timeout flag. Its help gives the present value as the default.
void declare_timeout(Arguments& arguments, double& timeout);

}  // namespace clproof
