#pragma once

#include "core/runtime/signature.hpp"
#include "harness/check/test_context.hpp"
#include "kernels/source.hpp"

namespace clproof::kernels {

/// A kernel with its name as the driver gives it.
struct DeclaredKernel {
  std::string name;
  Signature signature;
};

/// A kernel's program for some values of its parameters.
struct CompiledKernel {
  Macros macros;
  /// A plan with only the source and its options.
  TestPlan source;
  std::shared_ptr<PlanProgram> program;
  /// The kernel of each launch.
  std::vector<DeclaredKernel> kernels;
  /// A reference may leave out some arguments, and only the tested kernel's structs are measured.
  bool is_reference = false;
};

/// Throws InputError if the options are refused, the source has no such kernel, or its arguments
/// are not the described ones.
CompiledKernel compile(const KernelDescription& description, const KernelSource& source,
                       const Macros& macros, TestContext& context, bool is_reference = false);

/// The `sizeof` of a type in a kernel's source, on the device. An incomplete type has none.
std::optional<std::size_t> size_of_type(const std::string& type_name, const CompiledKernel& kernel,
                                        TestContext& context);

}  // namespace clproof::kernels
