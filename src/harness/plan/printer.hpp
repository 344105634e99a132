#pragma once

#include "core/runtime/features.hpp"
#include "harness/plan/plan.hpp"

#include <map>
#include <string>

namespace clproof {

/// Each file's contents, by its name in the reproducer's folder.
using ReproducerFiles = std::map<std::string, std::string>;

inline constexpr const char* c_program_name = "reproduce.c";

/// A C99 program that needs only OpenCL, and does what the executor does with a plan on a device.
/// It prints `heading` first, and exits 0 only if every output is right. Large arrays, headers and
/// a copy of the kernel are files beside its source.
ReproducerFiles c_program(const TestPlan& plan, const DescribedDevice& device,
                          const std::string& heading);

/// A plan as a kernel file, whose source is in kernel.cl. It must have one launch, whose arguments
/// are buffers of uints with initial values, under the kernel's own names.
std::string kernel_file_text(const TestPlan& plan);

/// Adds copies of a plan's headers to `files`, and gives a plan that includes those when it is
/// built in their folder. If copies could not stand in for the headers, it changes nothing.
TestPlan with_header_copies(const TestPlan& plan, ReproducerFiles& files);

}  // namespace clproof
