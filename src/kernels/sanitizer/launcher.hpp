#pragma once

#include <clproof/queue.hpp>
#include "harness/check/test_context.hpp"
#include "kernels/sanitizer/shadow_layout.hpp"

namespace clproof::kernels::sanitizer {

/// The kernel of a source that the rewriter made.
Kernel build_kernel(const std::string& source, const std::string& options, TestContext& context);

/// An instrumented kernel on the device, with a plan's buffers and their shadows.
class Launcher {
 public:
  /// The kernel, the plan and the context must outlive it. A compact build is for a launch that
  /// takes less time than compiling does. Throws Obstacle or OpenClError.
  Launcher(const Instrumented& kernel, const std::string& options, const TestPlan& plan,
           const Range& range, TestContext& context, bool is_compact);

  /// Makes the whole launch from the buffers' initial values. It takes the `examples` so far, and
  /// gives them back with what it found.
  clp_summary run(unsigned pass, const std::vector<clp_moment>& watched,
                  std::vector<clp_example>& examples);

  /// The device's time for the last run.
  double seconds() const { return seconds_; }

 private:
  void add_arguments();
  void launch_in_parts();
  void restore_buffers(bool all);

  const Instrumented& instrumented_;
  const TestPlan& plan_;
  const Launch& launch_;
  TestContext& context_;
  Queue queue_;
  Range range_;
  ShadowLayout shadows_;
  clp_launch layout_;
  Kernel kernel_;
  std::vector<Buffer<std::byte>> buffers_;
  Buffer<clp_launch> device_layout_;
  Buffer<clp_argument> device_arguments_;
  Buffer<std::byte> sink_;
  Buffer<cl_uint> global_shadow_;
  Buffer<cl_uint> local_shadow_;
  bool has_run_ = false;
  double seconds_ = 0;
};

}  // namespace clproof::kernels::sanitizer
