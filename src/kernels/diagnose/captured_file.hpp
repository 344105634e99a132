#pragma once

#include "harness/plan/printer.hpp"
#include "kernels/capture/launch_plan.hpp"

// The steps that make a captured launch a kernel file which `check` judges as `diagnose` did.

namespace clproof::kernels {

bool is_changed(const PlanBuffer& buffer, const Array& contents);

/// Makes outputs of the buffers that the launch wrote. With `leaves_unset`, memory that nothing had
/// written gets no values.
void describe_buffers(const capture::LaunchPlan& launch, bool leaves_unset, KernelFile& file);

/// `check` compares a file that expects nothing with an unoptimised build, so the file must allow
/// what differs between `own` and `unoptimised`. That may be more than rounding.
void allow_differences(const sanitizer::Outline& outline, bool is_rounding, Contents own,
                       Contents unoptimised, KernelFile& file);

/// A kernel file gives 3-component vectors without their padding.
void drop_fourth_lanes(KernelFile& file);

}  // namespace clproof::kernels
