#pragma once

#include <clproof/kernel.hpp>

#include <array>
#include <cstddef>
#include <string_view>

// Every workaround for a particular driver. `check` uses none that could hide a fault.
// Three more are in kernels: ANY and FETCH_AHEAD in vectors.cl, and `advance` in step.cl.

namespace clproof::quirks {

/// What to try, in order, when a workload's program fails its self-test.
struct Workaround {
  std::string_view name;
  /// Whether each work-item has only one lane and one chain.
  bool scalar = false;
  std::string_view flags;
};
inline constexpr auto workarounds = std::to_array<Workaround>({
    {.name = ""},
    {.name = "without vectors", .scalar = true},
    {.name = "with -cl-opt-disable", .scalar = true, .flags = "-cl-opt-disable"},
});

/// PoCL prints a count of warnings to stderr. It warns of vectors wider than the CPU's registers,
/// and of loops that it chose not to unroll.
inline constexpr std::string_view quiet_warnings = R"(#ifdef __clang__
#pragma clang diagnostic ignored "-Weverything"
#endif
)";

/// The ICD loader of NVIDIA's toolkit cuts this list of drivers short as it reads it, in the
/// environment itself, so that a child process would see only the first.
inline constexpr const char* driver_list_variable = "OCL_ICD_FILENAMES";

/// PoCL renames the built-in functions with macros, which also rename a kernel or an argument that
/// is called `length` or `step`.
inline constexpr std::string_view renamed_prefix = "_cl_";

/// Drivers add the compiler options in these environment variables to every build.
inline constexpr std::array option_variables{"POCL_EXTRA_BUILD_FLAGS", "AMD_OCL_BUILD_OPTIONS",
                                             "AMD_OCL_BUILD_OPTIONS_APPEND"};

/// Unless it is asked for OpenCL C 1.x, NVIDIA's compiler has the generic address space, though no
/// macro says so. Some instrumented kernels that use it never finish compiling.
inline bool hides_generic_space(const DeviceInfo& device) {
  return device.platform_name.starts_with("NVIDIA");
}

/// With LLVM 18, PoCL aborts where one pass does not settle, as on many of the sanitizer's compact
/// builds.
inline bool aborts_on_compact_checks(const DeviceInfo& device) {
  const std::string& version = device.platform_version;
  return version.find("PoCL") != std::string::npos && version.find("LLVM 18") != std::string::npos;
}

/// Intel's vectoriser for CPUs gives some lanes of a sanitized kernel the wrong address. It cannot
/// be turned off for a kernel that uses sub-groups, except by -cl-opt-disable.
inline bool invents_sub_group_findings(const DeviceInfo& device) {
  return device.platform_name.starts_with("Intel") && device.type == DeviceType::cpu;
}

/// PoCL keeps a whole work-group's variables on one thread's stack, and the sanitizer adds many.
inline constexpr std::size_t sanitizer_stack_bytes = std::size_t{256} << 20U;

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
