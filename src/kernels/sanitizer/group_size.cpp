#include "kernels/sanitizer/group_size.hpp"

#include <clproof/queue.hpp>
#include "kernels/sanitizer/launcher.hpp"

#include <numeric>

namespace clproof::kernels::sanitizer {

Range range_of_plain_launch(const InstrumentedBuilds& builds, const TestPlan& plan,
                            TestContext& context) {
  const Launch& launch = plan.launches.at(0);
  Range range = launch.range;
  if (!range.local.empty() || builds.fast.sizing_source.empty()) return range;
  Kernel kernel = build_kernel(builds.fast.sizing_source, builds.options, context);
  unsigned index = 0;
  for (Argument argument : launch.arguments) {
    if (argument.kind == Argument::Kind::buffer) argument.kind = Argument::Kind::null;
    set_unless_buffer(kernel, index++, argument, plan);
  }
  const Buffer<cl_uint> sizes(context.context(), 3);
  kernel.set_argument(index, sizes);
  Queue queue(context.context());
  context.announce(Phase::first_launch);
  queue.launch(kernel, range).wait();
  const std::vector<cl_uint> chosen = queue.read(sizes);
  // OpenCL 2.0 lets a driver make the last work-groups smaller, and the checks do not.
  for (std::size_t axis = 0; axis < range.global.size(); ++axis)
    range.local.push_back(std::gcd(range.global[axis], chosen[axis]));
  return range;
}

}  // namespace clproof::kernels::sanitizer
