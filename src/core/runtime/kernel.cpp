#include <clproof/kernel.hpp>

#include "core/base/integers.hpp"
#include "core/runtime/calls.hpp"
#include "core/runtime/group_size.hpp"
#include "core/runtime/signature.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <limits>

namespace clproof {
namespace {

enum class Fit { exact, padded };

Range fit_range(const Extent& items, std::size_t group_size, Fit fit, const WorkGroupInfo& kernel,
                const DeviceInfo& device) {
  const auto illegal = [](std::size_t size) {
    return size == 0 || size > std::numeric_limits<std::size_t>::max() / 2;
  };
  if (items.empty() || items.size() > 3 || std::any_of(items.begin(), items.end(), illegal)) {
    throw InputError("a launch needs one to three dimensions, each of at least one work-item");
  }
  Range range;
  std::size_t room = std::clamp<std::size_t>(group_size, 1, kernel.max_size);
  for (std::size_t axis = 0; axis < items.size(); ++axis) {
    const std::size_t count = items[axis];
    std::size_t local = kernel.required_size.at(axis);
    if (local == 0) {
      local = std::min(room, device.max_work_item_sizes.at(axis));
      // In one dimension the group size stays fixed, because some drivers recompile for each size.
      if (fit == Fit::padded && items.size() > 1) local = std::min(local, std::bit_ceil(count));
      while (fit == Fit::exact && count % local != 0) --local;
      room /= local;
    } else if (fit == Fit::exact && count % local != 0) {
      throw InputError(
          fmt::format("the kernel requires groups of {}, which do not divide {}; use padded_range",
                      local, count));
    }
    range.local.push_back(local);
    range.global.push_back(round_up(count, local));
  }
  return range;
}

template <class T>
T group_value(cl_kernel kernel, const Device& device, cl_kernel_work_group_info name) {
  return query<T>("clGetKernelWorkGroupInfo", clGetKernelWorkGroupInfo, kernel, device.handle(),
                  name);
}

}  // namespace

Kernel::Kernel(const Program& program, std::string name)
    : device_(program.context().device()),
      name_(std::move(name)),
      signatures_(program.signatures_) {
  cl_int status = CL_SUCCESS;
  cl_kernel kernel = clCreateKernel(program.handle(), name_.c_str(), &status);
  check(status, fmt::format("clCreateKernel({})", name_), device_);
  handle_.reset(kernel, clReleaseKernel);
  info_ = {
      group_value<std::size_t>(kernel, device_, CL_KERNEL_WORK_GROUP_SIZE),
      group_value<std::size_t>(kernel, device_, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE),
      group_value<std::array<std::size_t, 3>>(kernel, device_, CL_KERNEL_COMPILE_WORK_GROUP_SIZE),
      group_value<cl_ulong>(kernel, device_, CL_KERNEL_LOCAL_MEM_SIZE),
      group_value<cl_ulong>(kernel, device_, CL_KERNEL_PRIVATE_MEM_SIZE),
  };
}

Range Kernel::exact_range(const Extent& items, std::size_t group_size) const {
  return fit_range(items, group_size, Fit::exact, info_, device_.info());
}

Range Kernel::padded_range(const Extent& items, std::size_t group_size) const {
  return fit_range(items, group_size, Fit::padded, info_, device_.info());
}

void Kernel::set_checked(unsigned index, HostType type, std::size_t bytes, const void* value) {
  if (!signatures_ || !signatures_->contains(name_) || index >= signatures_->at(name_).size())
    return set_bytes(index, bytes, value);
  const DeclaredArgument& declared = signatures_->at(name_)[index];
  const auto* start = static_cast<const char*>(value);
  type.is_zero = type.role == HostType::Role::value &&
                 std::all_of(start, start + bytes, [](char byte) { return byte == 0; });
  const std::string problem = mismatch(declared, type);
  if (problem.empty()) return set_bytes(index, bytes, value);
  const bool can_reinterpret =
      type.role == HostType::Role::buffer && declared.space == AddressSpace::global;
  throw InputError(fmt::format("kernel {}: {}{}", name_, problem,
                               can_reinterpret ? "; if that is meant, pass it as a Memory" : ""));
}

void Kernel::set_bytes(unsigned index, std::size_t bytes, const void* value) {
  const cl_int status = clSetKernelArg(handle(), index, bytes, value);
  if (status != CL_SUCCESS) {
    check(status, fmt::format("clSetKernelArg({}, argument {})", name_, index), device_);
  }
}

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
