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

}  // namespace clproof
