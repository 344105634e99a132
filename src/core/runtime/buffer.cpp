#include <clproof/buffer.hpp>

#include "core/runtime/calls.hpp"
#include "core/runtime/drivers.hpp"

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

std::size_t Memory::retain(const Context& context, cl_mem handle, std::size_t element_bytes) {
  constexpr const char* call = "clGetMemObjectInfo";
  if (query<cl_mem_object_type>(call, clGetMemObjectInfo, handle, CL_MEM_TYPE) !=
      CL_MEM_OBJECT_BUFFER)
    throw InputError("the memory to adopt is an image or a pipe, not a buffer");
  if (query<cl_context>(call, clGetMemObjectInfo, handle, CL_MEM_CONTEXT) != context.handle())
    throw InputError("the buffer to adopt belongs to another context");
  const auto bytes = query<std::size_t>(call, clGetMemObjectInfo, handle, CL_MEM_SIZE);
  if (bytes % element_bytes != 0) {
    throw InputError(fmt::format("the buffer to adopt has {}, which is not a multiple of {}",
                                 count_of(bytes, "byte"), element_bytes));
  }
  check(clRetainMemObject(handle), "clRetainMemObject", context.device());
  handle_.reset(handle, clReleaseMemObject);
  return bytes / element_bytes;
}

}  // namespace clproof
