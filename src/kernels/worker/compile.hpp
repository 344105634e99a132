#pragma once

#include "core/runtime/signature.hpp"
#include "harness/check/test_context.hpp"
#include "kernels/source.hpp"

#include <memory>
#include <optional>

namespace clproof::kernels {

/// A plan with only the source and its options.
TestPlan source_plan(const KernelSource& source, const Macros& macros);

struct CompiledKernel {
  std::shared_ptr<PlanProgram> program;
  /// The kernel's name as the driver gives it.
  std::string name;
  Signature signature;
};

/// Throws InputError if the options are refused, or the source has no such kernel.
CompiledKernel compile(const KernelDescription& description, const KernelCall& call,
                       const TestPlan& plan, TestContext& context);

/// The `sizeof` of a type in a plan's source, on the device. An incomplete type has none.
std::optional<std::size_t> size_of_type(const std::string& type_name, const TestPlan& plan,
                                        TestContext& context);

}  // namespace clproof::kernels
