#include <clproof/context.hpp>

#include "core/runtime/calls.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace clproof {
namespace {

// The device with its indices, unless it is a sub-device, which no platform lists.
Device listed_device(cl_device_id handle) {
  for (const Platform& platform : platforms()) {
    for (const Device& device : platform.devices) {
      if (device.handle() == handle) return device;
    }
  }
  return Device(handle);
}

}  // namespace

Context::Context(Device device, std::shared_ptr<_cl_context> handle)
    : device_(std::move(device)), handle_(std::move(handle)) {}

Context Context::adopt(cl_context handle, cl_device_id device) {
  const auto devices =
      query_list<cl_device_id>("clGetContextInfo", clGetContextInfo, handle, CL_CONTEXT_DEVICES);
  if (device == nullptr) device = devices.at(0);
  if (std::find(devices.begin(), devices.end(), device) == devices.end())
    throw InputError("the context to adopt does not have that device");
  Device described = listed_device(device);
  check(clRetainContext(handle), "clRetainContext", described);
  // The owner of a sub-device may release it too.
  clRetainDevice(device);
  const auto release = [device](cl_context context) {
    clReleaseContext(context);
    clReleaseDevice(device);
  };
  return {std::move(described), {handle, release}};
}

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
