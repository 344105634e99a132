#pragma once

#include "checks/test_context.hpp"
#include "kernel_files/kernel_file.hpp"
#include "runtime/signature.hpp"

#include <memory>

namespace clproof {

/// A plan with only the file's source and options.
TestPlan source_plan(const KernelFile& file, const Macros& macros);

struct CompiledKernel {
  std::shared_ptr<PlanProgram> program;
  Signature signature;
};

/// Throws InputError if the options are refused, or the source has no such kernel.
CompiledKernel compile(const KernelFile& file, const KernelCall& call, const TestPlan& plan,
                       TestContext& context);

}  // namespace clproof
