#include <clproof/context.hpp>

#include "core/runtime/calls.hpp"

#include <array>
#include <utility>

namespace clproof {

Context::Context(Device device) : device_(std::move(device)) {
  cl_device_id id = device_.handle();
  const std::array<cl_context_properties, 3> properties{
      CL_CONTEXT_PLATFORM,
      reinterpret_cast<cl_context_properties>(device_value<cl_platform_id>(id, CL_DEVICE_PLATFORM)),
      0};
  cl_int status = CL_SUCCESS;
  cl_context context = clCreateContext(properties.data(), 1, &id, nullptr, nullptr, &status);
  check(status, "clCreateContext", device_);
  handle_.reset(context, clReleaseContext);
}

}  // namespace clproof
