#pragma once

#include <clproof/queue.hpp>
#include "kernels/program_cache.hpp"
#include "kernels/sanitizer/shadow_layout.hpp"

namespace clproof::kernels::sanitizer {

/// A plan of one launch, on the device. Its buffers have no gaps.
struct LoadedLaunch {
  LoadedLaunch(const TestPlan& one, std::string compiler_options, ProgramCache& cache)
      : plan(one), options(std::move(compiler_options)), programs(cache) {}

  /// The kernel of a source that the rewriter made.
  Kernel build(const std::string& source) const {
    return programs.program(source, options)->kernel(instrumented_kernel_name);
  }

  const TestPlan& plan;
  const Launch& launch = plan.launches.at(0);
  std::string options;
  ProgramCache& programs;
  TestContext& context = programs.context();
  Queue queue{context.context()};
  PlanMemory memory = PlanMemory::unset(queue, plan);
};

/// An instrumented kernel on the device, with a plan's buffers and their shadows.
class Launcher {
 public:
  /// The kernel and the launch must outlive it. A compact build is for a launch that
  /// takes less time than compiling does. Throws Obstacle or OpenClError.
  Launcher(const Instrumented& kernel, LoadedLaunch& loaded, const Range& range, bool is_compact);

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
  Queue& queue_;
  PlanMemory& memory_;
  Range range_;
  ShadowLayout shadows_;
  clp_launch layout_;
  Kernel kernel_;

  Buffer<clp_launch> device_layout_;
  Buffer<clp_argument> device_arguments_;
  Buffer<std::byte> sink_;
  Buffer<cl_uint> global_shadow_;
  Buffer<cl_uint> local_shadow_;
  bool has_run_ = false;
  double seconds_ = 0;
};

}  // namespace clproof::kernels::sanitizer
