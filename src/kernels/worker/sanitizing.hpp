#pragma once

#include "harness/check/finding.hpp"
#include "kernels/worker/compile.hpp"

namespace clproof::kernels {

/// Sanitizes a kernel on its described arguments. It computes no reference, which a bug could crash
/// or hang. A fault in the sanitizer comes in a `JobStage::optional`.
Sanitization sanitize_compiled(const CompiledKernel& kernel, const KernelDescription& description,
                               TestContext& context);

}  // namespace clproof::kernels
