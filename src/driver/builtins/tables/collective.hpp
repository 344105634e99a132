#pragma once

#include "driver/builtins/call.hpp"

#include <string>
#include <string_view>

// The parts of the suite of functions that work-items call together.

namespace clproof::driver::builtins {

inline constexpr std::size_t collective_groups = 32;

/// Named `collective/FUNCTION/TYPE`, and then `/VARIANT` if there is one.
KernelCase collective_case(std::string_view function, ScalarType type,
                           const std::string& variant = "");

/// Async copies, barriers, fences and the work-item functions.
void add_group_memory_cases(Cases& cases);
/// Votes, broadcasts, reductions and scans, of work-groups and of sub-groups.
void add_group_function_cases(Cases& cases);

}  // namespace clproof::driver::builtins
