#pragma once

#include "harness/plan/plan.hpp"
#include "kernels/sanitizer/parsing/outline.hpp"

// Variants of a kernel, which show whether rounding is why two builds of it differ.

namespace clproof::kernels {

/// Whether its options or its functions leave their accuracy to the driver.
bool has_relaxed_maths(const sanitizer::Outline& outline);
/// Whether it calls a function that OpenCL lets be a few ULPs out.
bool has_inexact_functions(const sanitizer::Outline& outline);

/// The plan with the outline's source, which any driver can build.
TestPlan portable_variant(TestPlan plan, const sanitizer::Outline& outline);
/// The same, with no fused multiply-adds, no relaxed maths, and precise functions for native ones.
/// Conversions and 24-bit products give what every driver would.
TestPlan strict_variant(TestPlan plan, const sanitizer::Outline& outline, bool divides_exactly);
/// As strict a variant with the plan's own text, which is more likely to keep a compiler's fault.
/// Nothing if the text needs more than a pragma.
std::optional<TestPlan> unfused_variant(TestPlan plan, const sanitizer::Outline& outline,
                                        bool divides_exactly);
/// A strict variant with its inputs, and the results of inexact functions, moved by a few ULPs.
TestPlan noisy_variant(TestPlan strict);

}  // namespace clproof::kernels
