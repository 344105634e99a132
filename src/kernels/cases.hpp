#pragma once

#include "harness/check/runner.hpp"
#include "harness/check/suite.hpp"
#include "kernels/request.hpp"

// Kernel files as cases of `clproof check`.

namespace clproof {

/// It adds the case's definition to `settings`.
CaseInfo case_of(const ChosenKernel& kernel, RunSettings& settings);

/// In the worker, from such a definition.
RunCase build_kernel_case(const nlohmann::json& definition, TestContext& context);

}  // namespace clproof
