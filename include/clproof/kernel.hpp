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
#include <utility>
#include <vector>

namespace clproof {

/// A size in one, two or three dimensions.
using Extent = std::vector<std::size_t>;

/// The shape of a launch.
struct Range {
  Extent global{};
  /// The size of a work-group. If it is empty, the driver chooses.
  Extent local{};
  /// An offset for every global ID. It may be empty.
  Extent offset{};
};

/// A kernel argument that reserves local memory.
struct LocalMemory {
  std::size_t bytes = 0;
};

struct WorkGroupInfo {
  std::size_t max_size = 0;
  std::size_t preferred_multiple = 0;
  std::array<std::size_t, 3> required_size{};  ///< The reqd_work_group_size, or zeros.
  std::uint64_t local_memory_bytes = 0;
  std::uint64_t private_memory_bytes = 0;
};

/// What `Kernel` knows of the C++ type of an argument, or of a buffer's elements.
struct HostType {
  enum class Role { value, buffer, local_memory };
  enum class Number { none, signed_integer, unsigned_integer, floating };

  template <class T>
  static constexpr HostType of(Role role) {
    HostType type{.role = role, .bytes = sizeof(T), .number_bytes = sizeof(T)};
    if constexpr (std::is_union_v<T> && requires { sizeof(T::s[0]); }) {
      type = of<std::remove_extent_t<decltype(T::s)>>(role);  // A vector, such as cl_float4.
      type.bytes = sizeof(T);
    } else if constexpr (requires(T z) { z.imag() + z.real(); }) {
      type = of<std::remove_cvref_t<decltype(std::declval<T>().real())>>(role);
      type.bytes = sizeof(T);
    } else if constexpr (std::is_enum_v<T>) {
      type = of<std::underlying_type_t<T>>(role);
    } else if constexpr (std::is_arithmetic_v<T> && sizeof(T) <= sizeof(double)) {
      type.number = std::is_signed_v<T> ? Number::signed_integer : Number::unsigned_integer;
      if constexpr (std::is_floating_point_v<T>) type.number = Number::floating;
    }
    return type;
  }

  Role role = Role::value;
  Number number = Number::none;
  std::size_t bytes = 0;         ///< The size of the type.
  std::size_t number_bytes = 0;  ///< The size of one of its components.
  bool is_zero = false;          ///< Whether the argument is a value whose bits are all zero.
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

  /// Throws InputError for a type that would give the kernel garbage, such as an int for a float.
  /// docs/library.md lists the mismatches that are allowed.
  template <class T>
  void set_argument(unsigned index, const T& value) {
    using Role = HostType::Role;
    if constexpr (std::is_base_of_v<Memory, T>) {
      const std::array<cl_mem, 1> memory{value.handle()};
      set_checked(index, memory[0] == nullptr ? HostType{Role::buffer} : type_of(value),
                  sizeof memory, memory.data());
    } else if constexpr (std::is_same_v<T, LocalMemory>) {
      set_checked(index, {Role::local_memory}, value.bytes, nullptr);
    } else {
      static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>,
                    "pass host memory to a kernel through a Buffer");
      set_checked(index, HostType::of<T>(Role::value), sizeof value, &value);
    }
  }

  /// Sets an argument whose type is known only at run time, as clSetKernelArg does.
  void set_bytes(unsigned index, std::size_t bytes, const void* value);

 private:
  static HostType type_of(const Memory& /*memory*/) { return {HostType::Role::buffer}; }
  template <class T>
  static HostType type_of(const Buffer<T>& /*buffer*/) {
    return HostType::of<T>(HostType::Role::buffer);
  }
  void set_checked(unsigned index, HostType type, std::size_t bytes, const void* value);

  Device device_;
  std::string name_;
  std::shared_ptr<_cl_kernel> handle_;
  WorkGroupInfo info_;
  std::shared_ptr<const Signatures> signatures_;
};

}  // namespace clproof
