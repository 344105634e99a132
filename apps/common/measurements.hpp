#pragma once

#include "benchmarks/runner.hpp"
#include "common/report.hpp"

namespace clproof {

/// The --scale flag of the commands that run benchmarks.
void declare_scale(Arguments& arguments, double& scale);

/// Seconds for which a worker that measures may be silent.
inline constexpr double default_benchmark_timeout = 300;
void declare_timeout(Arguments& arguments, double& timeout);

/// One entry of a report's "benchmarks".
Json json_of(const Measurement& measurement);

}  // namespace clproof
