#pragma once

#include <clproof/api.hpp>
#include <clproof/context.hpp>

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>

namespace clproof {

/// Device memory of any element type. Copies share it. As a kernel argument, an empty one is null.
class CLPROOF_API Memory {
 public:
  Memory() = default;
  cl_mem handle() const { return handle_.get(); }

 protected:
  Memory(const Context& context, std::size_t count, std::size_t element_bytes, cl_mem_flags flags,
         const void* host);
  /// Retains `handle`, and gives its number of elements.
  std::size_t retain(const Context& context, cl_mem handle, std::size_t element_bytes);

 private:
  std::shared_ptr<_cl_mem> handle_;
};

template <class T>
class Buffer : public Memory {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;

  /// A buffer of `size` uninitialised elements.
  Buffer(const Context& context, std::size_t size)
      : Buffer(context, size, CL_MEM_READ_WRITE, nullptr) {}

  /// A copy of `values`.
  Buffer(const Context& context, std::span<const T> values)
      : Buffer(context, values.size(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, values.data()) {}

  /// Kernels read `values` in place where the device can. They must outlive the buffer's use.
  static Buffer reading(const Context& context, std::span<const T> values) {
    return {context, values.size(), CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, values.data()};
  }

  /// Kernels write `values` in place where the device can. Call `Queue::read` into `values` before
  /// using them.
  static Buffer writing(const Context& context, std::span<T> values) {
    return {context, values.size(), CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, values.data()};
  }

  /// Uninitialised memory that the host can reach (CL_MEM_ALLOC_HOST_PTR), for a `Mapping`.
  static Buffer pinned(const Context& context, std::size_t size) {
    return {context, size, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, nullptr};
  }

  /// Shares a buffer that other code made, and retains it. Throws InputError for an image, a buffer
  /// of another context, or a size that is not a whole number of elements.
  static Buffer adopt(const Context& context, cl_mem handle) {
    Buffer buffer;
    buffer.size_ = buffer.retain(context, handle, sizeof(T));
    return buffer;
  }

  /// The number of elements.
  std::size_t size() const { return size_; }

 private:
  Buffer(const Context& context, std::size_t size, cl_mem_flags flags, const T* host)
      : Memory(context, size, sizeof(T), flags, host), size_(size) {}

  std::size_t size_ = 0;
};

}  // namespace clproof
