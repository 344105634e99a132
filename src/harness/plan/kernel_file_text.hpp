#pragma once

#include "harness/plan/plan.hpp"

#include <string>

namespace clproof {

/// A plan as a kernel file, whose source is in kernel.cl. It must have one launch, whose arguments
/// are buffers of uints with initial values, under the kernel's own names.
std::string kernel_file_text(const TestPlan& plan);

}  // namespace clproof
