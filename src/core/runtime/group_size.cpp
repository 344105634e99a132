#include "core/runtime/group_size.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clproof {

std::string group_size_problem(const Range& range, const DeviceInfo& device,
                               const WorkGroupInfo* kernel) {
  const std::string size = fmt::format("a work-group of {}", fmt::join(range.local, " x "));
  if (kernel != nullptr && kernel->required_size[0] != 0) {
    Extent given = range.local;
    given.resize(3, 1);
    if (!std::equal(given.begin(), given.end(), kernel->required_size.begin())) {
      return fmt::format("the kernel requires a work-group of {}, but was given {}",
                         fmt::join(kernel->required_size, " x "),
                         range.local.empty() ? "no size" : size);
    }
  }
  double items = 1;
  for (const std::size_t side : range.local) items *= static_cast<double>(side);
  // ROCm gives the device a limit of 256, but lets a kernel ask for as many as one dimension may
  // have.
  std::size_t limit =
      std::max(device.max_work_group_size, kernel == nullptr ? 0 : kernel->max_size);
  if (kernel == nullptr && !device.max_work_item_sizes.empty())
    limit = std::max(limit, device.max_work_item_sizes[0]);
  if (items > static_cast<double>(limit))
    return fmt::format("{} is over the device's limit of {} work-items", size, limit);
  if (kernel != nullptr && items > static_cast<double>(kernel->max_size)) {
    return fmt::format("{} is over this kernel's limit of {} work-items", size, kernel->max_size);
  }
  for (std::size_t axis = 0; axis < std::min(range.local.size(), device.max_work_item_sizes.size());
       ++axis) {
    const std::size_t side = range.local[axis];
    if (side > device.max_work_item_sizes[axis]) {
      return fmt::format("{} is over the device's limit of {} in dimension {}", size,
                         device.max_work_item_sizes[axis], axis);
    }
    if (side == 0 || range.global.at(axis) % side != 0) {
      return fmt::format("{} does not divide the global size of {}", size,
                         fmt::join(range.global, " x "));
    }
  }
  return "";
}

}  // namespace clproof
