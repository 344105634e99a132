#pragma once

#include <clproof/api.hpp>
#include <clproof/buffer.hpp>
#include <clproof/queue.hpp>

#include <cstddef>
#include <optional>
#include <span>
#include <type_traits>

namespace clproof {

/// The part of `Mapping` that does not depend on the element type.
class CLPROOF_API MappedMemory {
 public:
  MappedMemory(Queue queue, Memory memory, cl_map_flags flags, std::size_t offset,
               std::size_t bytes);
  MappedMemory(const MappedMemory&) = delete;
  MappedMemory& operator=(const MappedMemory&) = delete;
  ~MappedMemory();

  void* data() const { return data_; }
  void unmap();

 private:
  Queue queue_;
  Memory memory_;
  void* data_ = nullptr;
};

/// A buffer's elements as a span in host memory, for as long as this lives. `Mapping<const T>` only
/// reads them, and kernels may read the buffer meanwhile. No command may use a buffer while it is
/// mapped for writing. Mapping and unmapping both wait for the queue's earlier commands.
template <class T>
class Mapping : public std::span<T> {
  using Source = Buffer<std::remove_const_t<T>>;

 public:
  /// Maps `count` elements from `first` on, or all the rest.
  Mapping(const Queue& queue, const Source& buffer, std::size_t first = 0,
          std::optional<std::size_t> count = {})
      : Mapping(queue, buffer, Queue::region_of(buffer, first, count),
                std::is_const_v<T> ? CL_MAP_READ : CL_MAP_READ | CL_MAP_WRITE) {}

  /// Does not fetch the old values from the device, so every mapped element must be written.
  static Mapping overwriting(const Queue& queue, const Source& buffer, std::size_t first = 0,
                             std::optional<std::size_t> count = {}) {
    static_assert(!std::is_const_v<T>);
    return {queue, buffer, Queue::region_of(buffer, first, count), CL_MAP_WRITE_INVALIDATE_REGION};
  }

  /// Unmaps early, and leaves the span empty. Unlike the destructor, it throws if that fails.
  void unmap() {
    std::span<T>::operator=({});
    memory_.unmap();
  }

 private:
  Mapping(const Queue& queue, const Source& buffer, const Queue::Region& region, cl_map_flags flags)
      : memory_{queue, buffer, flags, region.offset, region.bytes} {
    std::span<T>::operator=({static_cast<T*>(memory_.data()), region.bytes / sizeof(T)});
  }

  MappedMemory memory_;
};

}  // namespace clproof
