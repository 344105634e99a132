#pragma once

#include <clproof/queue.hpp>
#include "harness/check/test_context.hpp"
#include "kernels/sanitizer/instrumented.hpp"

namespace clproof::kernels::sanitizer {

/// An instrumented kernel on the device, with a plan's buffers and their shadows.
///
/// The shadows take at most three times the buffers' size. If global memory needs more, the launch
/// is repeated for each part of it. If local memory has no room for its own shadow, that is in
/// global memory, and only some work-groups are launched at a time.
class Launcher {
 public:
  /// The kernel, the plan and the context must outlive it. A compact build is for a launch that
  /// takes less time than compiling does. Throws Obstacle or OpenClError.
  Launcher(const Instrumented& kernel, const std::string& options, const TestPlan& plan,
           TestContext& context, bool is_compact = false);

  /// Makes the whole launch from the buffers' initial values. It takes the `examples` so far, and
  /// gives them back with what it found.
  clp_summary run(unsigned pass, const std::vector<clp_moment>& watched,
                  std::vector<clp_example>& examples);

  /// The device's time for the last run.
  double seconds() const { return seconds_; }

 private:
  Kernel build(const std::string& options, bool is_compact);
  /// Gives the macros that describe the layout.
  std::string lay_out();
  void add_arguments();
  void launch_in_parts();
  void restore_buffers(bool all);

  const Instrumented& instrumented_;
  const TestPlan& plan_;
  const Launch& launch_;
  TestContext& context_;
  Queue queue_;
  Range range_;
  clp_launch layout_{};
  std::vector<clp_argument> arguments_;
  std::size_t all_cells_ = 0;
  std::size_t global_words_ = 1;
  std::size_t all_groups_ = 1;
  /// It is 0 if the local shadow is in local memory.
  std::size_t groups_at_once_ = 0;
  /// Building it sets the members above.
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
