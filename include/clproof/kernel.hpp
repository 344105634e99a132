#pragma once

#include <clproof/api.hpp>
#include <clproof/buffer.hpp>
#include <clproof/program.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

namespace clproof {

/// A size in one, two or three dimensions.
using Extent = std::vector<std::size_t>;

/// The shape of a launch.
struct Range {
  Extent global;
  Extent local;
};

/// A kernel argument that reserves local memory.
struct LocalMemory {
  std::size_t bytes = 0;
};

struct WorkGroupInfo {
  std::size_t max_size = 0;
  std::size_t preferred_multiple = 0;
  std::array<std::size_t, 3> required_size{};  ///< From reqd_work_group_size; zeros without it.
  std::uint64_t local_memory_bytes = 0;
  std::uint64_t private_memory_bytes = 0;
};

/// One function of a program. It holds its arguments, so each thread needs its own.
class CLPROOF_API Kernel {
 public:
  Kernel(const Program& program, std::string name);

  const std::string& name() const { return name_; }
  const WorkGroupInfo& work_group_info() const { return info_; }
  cl_kernel handle() const { return handle_.get(); }

  /// Exactly `items` work-items, in the largest legal groups up to `group_size` that divide them.
  Range exact_range(const Extent& items, std::size_t group_size = 256) const;

  /// At least `items` work-items, in legal groups up to `group_size`. Faster than `exact_range`
  /// for awkward sizes, but the kernel must ignore the excess.
  Range padded_range(const Extent& items, std::size_t group_size = 256) const;

  /// Sets all arguments: buffers, LocalMemory, or values of the kernel's own types.
  template <class... Arguments>
  void set_arguments(const Arguments&... arguments) {
    [[maybe_unused]] unsigned index = 0;
    (set_argument(index++, arguments), ...);
  }

  template <class T>
  void set_argument(unsigned index, const T& value) {
    if constexpr (std::is_base_of_v<Memory, T>) {
      const std::array<cl_mem, 1> memory{value.handle()};
      set_bytes(index, sizeof memory, memory.data());
    } else if constexpr (std::is_same_v<T, LocalMemory>) {
      set_bytes(index, value.bytes, nullptr);
    } else {
      static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>,
                    "pass host memory to a kernel through a Buffer");
      set_bytes(index, sizeof value, &value);
    }
  }

  /// Sets an argument whose type is known only at run time, as clSetKernelArg does.
  void set_bytes(unsigned index, std::size_t bytes, const void* value);

 private:
  Device device_;
  std::string name_;
  std::shared_ptr<_cl_kernel> handle_;
  WorkGroupInfo info_;
};

}  // namespace clproof
