#include "kernels/worker/cache_flusher.hpp"

#include "core/runtime/calls.hpp"

#include <algorithm>

namespace clproof::kernels {
namespace {

// The compiler cannot know that the memory holds only zeros.
constexpr std::string_view reading_source = R"(
kernel void read_all(global uint4* memory) {
  const uint4 value = memory[get_global_id(0)];
  if (value.x + value.y + value.z + value.w != 0) memory[get_global_id(0)] = 0;
})";

std::size_t flushing_bytes(const Device& device) {
  // NVIDIA's driver gives the size of the first level of cache, not the last.
  constexpr std::uint64_t min_bytes = 256 << 20;
  const auto cache = device_value<cl_ulong>(device.handle(), CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
  return std::bit_floor(std::min(std::max(min_bytes, 4 * cache), device.info().max_buffer_bytes));
}

}  // namespace

CacheFlusher::CacheFlusher(Queue queue)
    : queue_(std::move(queue)),
      kernel_(Program(queue_.context(), reading_source, {.cache_directory = {}}), "read_all"),
      memory_(queue_.context(), flushing_bytes(queue_.context().device()) / sizeof(cl_uint4)) {
  queue_.fill(memory_, {});
}

void CacheFlusher::flush() {
  queue_.launch(kernel_, kernel_.exact_range({memory_.size()}), memory_).wait();
}

}  // namespace clproof::kernels
