#pragma once

#include "harness/check/blame.hpp"
#include "harness/workers/messages.hpp"
#include "kernels/comparing/differences.hpp"

namespace clproof::kernels {

/// Runs a plan on other builds of its kernels, and says whether OpenCL lets them differ as they do.
/// Each buffer must have initial values, and the options must include any of the context's.
class BuildComparer {
 public:
  BuildComparer(Sanitizer& sanitizer, std::optional<DeviceAddress> reference_device)
      : sanitizer_(sanitizer), reference_device_(reference_device) {}

  /// With `OtherBuild()`, it is the tested build. Any other runs in a stage, so a fault in a launch
  /// outside any stage is the tested build's alone. Throws Obstacle if Clang cannot read the
  /// source.
  Contents run(const TestPlan& plan, const OtherBuild& build);

  /// `own` and `theirs` are what the tested build and the other one gave.
  BuildComparison compare(const TestPlan& plan, const OtherBuild& other, const Contents& own,
                          const Contents& theirs);

  /// Nothing unless two right builds may give results that differ by more than rounding.
  std::optional<BuildComparison> freedom_of(const TestPlan& plan, const OtherBuild& other);

 private:
  Sanitizer& sanitizer_for(const OtherBuild& build);

  Contents run_in_stage(const TestPlan& plan, const OtherBuild& build, const std::string& stage);
  /// Nothing unless rounding may be why they differ.
  std::optional<BuildComparison> by_rounding(const TestPlan& plan,
                                             const sanitizer::Outline& outline,
                                             const OtherBuild& other, const Differences& found);

  Sanitizer& sanitizer_;
  TestContext& context_ = sanitizer_.programs.context();
  std::optional<DeviceAddress> reference_device_;
  std::optional<TestContext> elsewhere_;
  std::optional<Sanitizer> sanitizer_elsewhere_;
};

}  // namespace clproof::kernels
