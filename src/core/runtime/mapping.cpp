#include <clproof/mapping.hpp>

#include "core/runtime/calls.hpp"

#include <utility>

namespace clproof {

MappedMemory::MappedMemory(Queue queue, Memory memory, cl_map_flags flags, std::size_t offset,
                           std::size_t bytes)
    : queue_(std::move(queue)), memory_(std::move(memory)) {
  if (bytes == 0) return;  // OpenCL refuses an empty region.
  cl_int status = CL_SUCCESS;
  data_ = clEnqueueMapBuffer(queue_.handle(), memory_.handle(), CL_TRUE, flags, offset, bytes, 0,
                             nullptr, nullptr, &status);
  check(status, "clEnqueueMapBuffer", queue_.context().device());
}

MappedMemory::~MappedMemory() {
  try {
    unmap();
  } catch (const std::exception&) {
    // A destructor cannot report it. Callers who need to know call `unmap`.
  }
}

void MappedMemory::unmap() {
  if (data_ == nullptr) return;
  constexpr const char* call = "clEnqueueUnmapMemObject";
  const Device& device = queue_.context().device();
  cl_event event = nullptr;
  check(clEnqueueUnmapMemObject(queue_.handle(), memory_.handle(), std::exchange(data_, nullptr), 0,
                                nullptr, &event),
        call, device);
  // After this, other queues may use the buffer too.
  Event(event, device, call).wait();
}

}  // namespace clproof
