#pragma once

#include "harness/check/test_context.hpp"
#include "kernels/sanitizer/instrumented.hpp"

namespace clproof {
class Server;
}

namespace clproof::kernels::sanitizer {

struct InstrumentedBuilds {
  /// It only says whether there is anything to report, so most kernels need no other.
  Instrumented fast;
  Instrumented reporting;
  /// The options to build either with.
  std::string options;
};

/// Instruments a kernel as the context's device would compile it. Drivers have their own LLVM, so
/// Clang's library is loaded in another process: a worker that `worker_command` starts. Throws
/// Obstacle.
InstrumentedBuilds instrument(const TestPlan& plan, const std::string& kernel, TestContext& context,
                              const std::vector<std::string>& worker_command);

/// That worker's side.
void serve_instrumenting(Server& server);

}  // namespace clproof::kernels::sanitizer
