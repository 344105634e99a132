#include "core/base/patterns.hpp"
#include "driver/catalogue.hpp"
#include "harness/check/severity.hpp"

// The section of the specifications that each case tests, by its title in the unified
// specifications. Their numbers change from one revision to the next.

namespace clproof::driver {
namespace {

struct Citation {
  const char* cases;
  std::string_view section;
};

// A case gets the first row that it matches.
constexpr auto api_sections = std::to_array<Citation>({

    {"api/clCreateCommandQueue/out-of-order",
     "Out-of-Order Execution of Kernels and Memory Object Commands"},
    {"api/clCreateCommandQueue/*", "Command-Queues"},
    {"api/clCreate*Buffer/*", "Creating Buffer Objects"},
    {"api/clEnqueueCopy*To*/*", "Copying Between Image and Buffer Objects"},
    {"api/clEnqueueFillBuffer/*", "Filling Buffer Objects"},
    {"api/clEnqueueMapBuffer/*", "Mapping Buffer Objects"},
    {"api/clEnqueue*Buffer*", "Reading, Writing and Copying Buffer Objects"},
    {"api/clCreateImage/*", "Creating Image Objects"},
    {"image/clCreateImage/*", "Minimum List of Supported Image Formats"},
    {"api/clEnqueueFillImage/*", "Filling Image Objects"},
    {"api/clEnqueueMapImage/*", "Mapping Image Objects"},
    {"api/clEnqueue*Image/*", "Reading, Writing and Copying Image Objects"},
    {"api/clGetImageInfo/*", "Image Object Queries"},
    {"api/clEnqueueUnmapMemObject/*", "Unmapping Mapped Memory Objects"},
    {"api/clGetMemObjectInfo/*", "Memory Object Queries"},
    {"api/clGetDeviceInfo/*", "Querying Devices"},
    {"api/clCreateProgram*", "Creating Program Objects"},
    {"program/binary/*", "Creating Program Objects"},
    {"api/clBuildProgram/*", "Building Program Executables"},
    {"api/cl*Program/*", "Separate Compilation and Linking of Programs"},
    {"api/clCreateKernel/*", "Creating Kernel Objects"},
    {"api/clSetKernelArg/*", "Setting Kernel Arguments"},
    {"api/clEnqueueNDRangeKernel/*", "Executing Kernels"},
    {"api/clEnqueue*WithWaitList/*", "Markers, Barriers and Waiting for Events"},
    {"api/clGetEventProfilingInfo/*", "Profiling Operations on Memory Objects and Kernels"},
    {"api/clFinish/*", "Flush and Finish"},
    {"api/cl*Event*", "Event Objects"},
    {"program/work_group/*", "Kernel Object Queries"},
    {"program/memory/*", "Querying Devices"},
});

constexpr std::string_view accuracy = "Relative Error as ULPs";

constexpr auto language_sections = std::to_array<Citation>({
    {"math/*", "Math Functions"},
    {"convert/*", "Explicit Conversions"},
    {"integer/*", "Integer Functions"},
    {"common/*", "Common Functions"},
    {"geometric/*", "Geometric Functions"},
    {"relational/*", "Relational Functions"},
    {"vector/as_*", "Reinterpreting Data as Another Type"},
    {"vector/swizzle/*", "Vector Components"},
    {"vector/v[ls]*", "Vector Data Load and Store Functions"},
    {"vector/*", "Miscellaneous Vector Functions"},
    {"half/*", "Vector Data Load and Store Functions"},
    {"operator/*", "Operators"},
    {"atomic/*", "Atomic Functions"},
    {"collective/async_*",
     "Async Copies From Global to Local Memory, Local to Global Memory, and Prefetch"},
    {"collective/barrier/*", "Synchronization Functions"},
    {"collective/*mem_fence/*", "Legacy Explicit Memory Fence Functions"},
    {"collective/get_*", "Work-Item Functions"},
    {"collective/sub_group_*", "Sub-Group Functions"},
    {"collective/work_group_*", "Work-group Collective Functions"},
    {"program/fp*", accuracy},
    {"printf/*", "printf"},
    {"image/get_*", "Built-in Image Query Functions"},
    {"image/*/nearest*", "Addressing and Filter Modes"},
    {"image/*/linear*", "Addressing and Filter Modes"},
    {"image/read_image*/[123]d*", "Built-in Image Read Functions"},
    {"image/write_image*/[123]d*", "Built-in Image Write Functions"},
    {"image/*", "Conversion Rules"},
    {"language/*/images", "Image Read and Write Functions"},
    {"language/*", "Optional functionality"},
    // These break what OpenCL C takes from C99.
    {"generated/*", "The OpenCL C Programming Language"},
    {"program/*", "The OpenCL C Programming Language"},
});

// Other chapters than the function's own say how near a floating-point result must be.
std::optional<std::string_view> numerical_section(const CaseResult& failure) {
  if (!matches("math/*", failure.name) && !matches("geometric/*", failure.name) &&
      !(matches("operator/*", failure.name) && failure.profile.aspects.contains(Aspect::ulp)))
    return std::nullopt;
  const Severity severity = severity_of(failure);
  if (severity == Severity::special_value || severity == Severity::sign_of_zero)
    return "Edge Case Behavior";
  if (severity == Severity::wrong_result && failure.profile.aspects.contains(Aspect::ulp))
    return accuracy;
  return std::nullopt;
}

}  // namespace

Rule rule_broken_by(const CaseResult& failure) {
  for (const auto& [cases, section] : api_sections) {
    if (matches(cases, failure.name)) return {Rule::Specification::api, section};
  }
  for (const auto& [cases, section] : language_sections) {
    if (matches(cases, failure.name))
      return {Rule::Specification::language, numerical_section(failure).value_or(section)};
  }
  throw std::logic_error("no rule is listed for " + failure.name);
}

}  // namespace clproof::driver
