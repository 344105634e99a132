#include "kernels/sanitizer/group_size.hpp"

#include <numeric>

namespace clproof::kernels::sanitizer {

Range range_of_plain_launch(const InstrumentedBuilds& builds, LoadedLaunch& loaded) {
  Range range = loaded.launch.range;
  if (!range.local.empty() || builds.fast.sizing_source.empty()) return range;
  Kernel kernel = loaded.build(builds.fast.sizing_source);
  loaded.memory.set_arguments(kernel, loaded.launch);
  const Buffer<cl_uint> sizes(loaded.context.context(), 3);
  kernel.set_argument(static_cast<unsigned>(loaded.launch.arguments.size()), sizes);
  loaded.context.announce(Phase::first_launch);
  loaded.queue.launch(kernel, range).wait();
  const std::vector<cl_uint> chosen = loaded.queue.read(sizes);
  // OpenCL 2.0 lets a driver make the last work-groups smaller, and the checks do not.
  for (std::size_t axis = 0; axis < range.global.size(); ++axis)
    range.local.push_back(std::gcd(range.global[axis], chosen[axis]));
  return range;
}

}  // namespace clproof::kernels::sanitizer
