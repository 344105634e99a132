#pragma once

#include "harness/check/finding.hpp"
#include "harness/check/test_context.hpp"
#include "kernels/description/description.hpp"

namespace clproof::kernels {

/// Rewrites a plan's kernel so that it checks itself, and makes the plan's one launch with it. Only
/// the buffers' initial values matter: one that has none is uninitialised, and only `scratch`
/// memory may be left so. `code` gives the lines of a source that is not a file of its own.
///
/// What cannot be instrumented, built or launched is an `obstacle`. The driver may still crash or
/// hang, so this is for a worker process. It starts another, by `worker_command`, to run Clang in.
Sanitization sanitize(const TestPlan& plan, const KernelCode& code, TestContext& context,
                      const std::vector<std::string>& worker_command = {"/proc/self/exe",
                                                                        "worker"});

}  // namespace clproof::kernels
