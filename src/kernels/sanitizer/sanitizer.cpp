#include "kernels/sanitizer/sanitizer.hpp"

namespace clproof::kernels {

Sanitization sanitize(const TestPlan& /*plan*/, const KernelCode& /*code*/,
                      TestContext& /*context*/) {
  return {.obstacle = "this build has no instrumenter"};
}

}  // namespace clproof::kernels
