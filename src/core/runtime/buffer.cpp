#include <clproof/buffer.hpp>

#include "core/base/memory_limit.hpp"
#include "core/runtime/calls.hpp"

#include <fmt/core.h>

namespace clproof {

Memory::Memory(const Context& context, std::size_t count, std::size_t element_bytes,
               cl_mem_flags flags, const void* host) {
  if (count == 0) return;
  const DeviceInfo& device = context.device().info();
  if (count > device.max_buffer_bytes / element_bytes) {
    throw UnavailableError(
        fmt::format("{} elements of {} bytes pass the {} bytes that a buffer can hold on {}; "
                    "work in chunks",
                    count, element_bytes, device.max_buffer_bytes, device.name));
  }
  if ((flags & CL_MEM_USE_HOST_PTR) == 0) require_address_space(count * element_bytes);
  cl_int status = CL_SUCCESS;
  cl_mem memory = clCreateBuffer(context.handle(), flags, count * element_bytes,
                                 const_cast<void*>(host), &status);
  check(status, "clCreateBuffer", device.name);
  handle_.reset(memory, clReleaseMemObject);
}

}  // namespace clproof
