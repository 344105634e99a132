#pragma once

#include <string_view>

// Every workaround for a particular driver. `check` uses none that could hide a fault.

namespace clproof::quirks {

/// PoCL prints a count of warnings to stderr, and warns of vectors wider than the CPU's registers.
inline constexpr std::string_view quiet_wide_vectors = R"(#ifdef __clang__
#pragma clang diagnostic ignored "-Wpsabi"
#endif
)";

/// Older AMD GPUs offer double precision only under AMD's own extension.
inline constexpr std::string_view enable_either_fp64 = R"(#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#else
#pragma OPENCL EXTENSION cl_amd_fp64 : enable
#endif
)";

}  // namespace clproof::quirks
