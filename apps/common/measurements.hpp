#pragma once

#include "benchmarks/runner.hpp"
#include "common/report.hpp"

namespace clproof {

/// The --scale flag of the commands that run benchmarks.
void declare_scale(Arguments& arguments, double& scale);

/// One entry of a report's "benchmarks".
Json json_of(const Measurement& measurement);

}  // namespace clproof
