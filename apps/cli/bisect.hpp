#pragma once

#include <functional>

namespace clproof {

inline constexpr const char* bisect_flag = "--bisect";

/// Runs a command in a child process, which a driver may crash, and gives the exit code that
/// `git bisect run` expects for how that ended. Call it before any thread starts.
int run_for_bisection(const std::function<int()>& command);

}  // namespace clproof
