#pragma once

#include <clproof/kernel.hpp>

#include <cstddef>
#include <string_view>

// Every workaround for a particular driver. `check` uses none that could hide a fault.
// Two more are macros in vectors.cl: ANY and FETCH_AHEAD.

namespace clproof::quirks {

/// PoCL prints a count of warnings to stderr, and warns of vectors wider than the CPU's registers.
inline constexpr std::string_view quiet_wide_vectors = R"(#ifdef __has_warning
#if __has_warning("-Wpsabi")
#pragma clang diagnostic ignored "-Wpsabi"
#endif
#endif
)";

/// The ICD loader of NVIDIA's toolkit cuts this list of drivers short as it reads it, in the
/// environment itself, so that a child process would see only the first.
inline constexpr const char* consumed_variable = "OCL_ICD_FILENAMES";

/// Older AMD GPUs offer double precision only under AMD's own extension.
inline constexpr std::string_view enable_either_fp64 = R"(#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#else
#pragma OPENCL EXTENSION cl_amd_fp64 : enable
#endif
)";

/// PoCL compiles a kernel again when a launch's dimension first reaches 65,535.
inline constexpr std::size_t small_launch = 32768;

/// At least `columns` work-items in each of `rows`, in groups whose shape does not depend on
/// either: PoCL compiles a kernel again for each new shape.
inline Range rows_range(const Kernel& kernel, std::size_t columns, std::size_t rows,
                        std::size_t group_size) {
  const Range row = kernel.padded_range({columns}, group_size);
  return {{row.global[0], rows}, {row.local[0], 1}};
}

}  // namespace clproof::quirks
