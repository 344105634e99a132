#pragma once

#include "core/runtime/signature.hpp"
#include "kernels/capture/capture.hpp"
#include "kernels/sanitizer/sanitizer.hpp"

namespace clproof::kernels::capture {

/// A captured launch, as a plan that any build of its kernel can run.
struct LaunchPlan {
  /// `program` has the source, the options and the kernel's name, and `parameters` are that
  /// kernel's. `data` is the capture's file. Throws Obstacle for an argument that no plan can hold.
  LaunchPlan(TestPlan program, const std::vector<sanitizer::Outline::Parameter>& parameters,
             const CapturedLaunch& launch, const std::filesystem::path& data);

  TestPlan plan;
  /// The names of the arguments, and the types of those that are numbers.
  Signature signature;
  /// For each buffer of bytes whose elements have padding: 1 for each such byte of an element.
  std::vector<std::vector<std::uint8_t>> paddings;
  /// What the program got. It is empty if the launch failed or never ended.
  Contents results;
};

}  // namespace clproof::kernels::capture
