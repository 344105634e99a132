#include "core/runtime/pinned.hpp"

#include "core/runtime/calls.hpp"

#include <algorithm>
#include <new>

namespace clproof {
namespace {

struct HostBuffer : Memory {
  HostBuffer(const Context& context, std::size_t bytes)
      : Memory(context, bytes, 1, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, nullptr) {}
};

}  // namespace

std::shared_ptr<std::byte> pin_memory(const Queue& queue, std::size_t bytes) {
  const Device& device = queue.context().device();
  if (device.info().shares_host_memory) {
    constexpr std::align_val_t page{4096};
    return {static_cast<std::byte*>(operator new(bytes, page)),
            [](std::byte* memory) { operator delete(memory, page); }};
  }
  bytes = std::max<std::size_t>(bytes, 1);
  const HostBuffer buffer(queue.context(), bytes);
  cl_int status = CL_SUCCESS;
  void* mapped =
      clEnqueueMapBuffer(queue.handle(), buffer.handle(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                         bytes, 0, nullptr, nullptr, &status);
  check(status, "clEnqueueMapBuffer", device);
  return {static_cast<std::byte*>(mapped), [queue, buffer](std::byte* memory) {
            clEnqueueUnmapMemObject(queue.handle(), buffer.handle(), memory, 0, nullptr, nullptr);
            clFinish(queue.handle());
          }};
}

}  // namespace clproof
