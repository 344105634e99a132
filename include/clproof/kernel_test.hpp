#pragma once

#include <clproof/api.hpp>
#include <clproof/compare.hpp>
#include <clproof/kernel.hpp>
#include <clproof/timing.hpp>

#include <filesystem>
#include <map>
#include <memory>
#include <ranges>
#include <string>
#include <variant>
#include <vector>

namespace clproof {

struct KernelResult {
  /// "pass", "fail", "crash", "timeout", "error", "flaky", "skip" or "invalid".
  std::string status{};
  /// What went wrong, or what the outputs were compared with.
  std::string detail{};
  /// From `bench` and `tune`.
  Samples time{};
  /// From `tune`: each parameter's value.
  std::map<std::string, std::string> parameters{};

  bool passed() const { return status == "pass"; }
};

/// A kernel file that a program puts together, with the same meaning as in
/// docs/kernels/kernel-files.md. The clproof command runs it in other processes, so a kernel that
/// crashes or hangs is only a result.
class CLPROOF_API KernelTest {
 public:
  /// A number, or text: an expression in the parameters and the scalar arguments.
  struct Value {
    template <class T>
    requires std::is_arithmetic_v<T> Value(T number) {
      if constexpr (std::is_same_v<T, bool>) {
        held = number;
      } else if constexpr (std::is_floating_point_v<T>) {
        held = static_cast<double>(number);
      } else if (number > 0 && static_cast<std::uint64_t>(number) > INT64_MAX) {
        held = std::to_string(number);
      } else {
        held = static_cast<std::int64_t>(number);
      }
    }
    Value(const char* text) : held(std::string(text)) {}
    Value(std::string text) : held(std::move(text)) {}

    std::variant<std::int64_t, double, bool, std::string> held;
  };
  using Values = std::initializer_list<Value>;
  /// The command's own, such as "--cold-cache" or "--budget=30".
  using Flags = std::vector<std::string>;

  KernelTest(const std::string& source, const std::string& kernel, Values global,
             Values local = {});
  KernelTest(KernelTest&& other) noexcept;
  KernelTest& operator=(KernelTest&& other) noexcept;
  ~KernelTest();

  /// Sets any key of a kernel file, such as "arguments.n", "arguments.tile.size", "flops" or
  /// "options".
  KernelTest& set(const std::string& key, const Value& value);
  /// Sets one that holds a list, such as "parameters.TILE" or "constraints".
  KernelTest& set(const std::string& key, Values list);

  /// A buffer's initial values, which are copied. Halves are given by their bits, as cl_half.
  template <std::ranges::contiguous_range Array>
  KernelTest& input(const std::string& argument, const Array& values) {
    return add_array(argument, "file", type_of<Array>(), std::as_bytes(std::span(values)), nullptr);
  }

  /// What a buffer should end as. Doubles may judge floats.
  template <std::ranges::contiguous_range Array>
  KernelTest& expect(const std::string& argument, const Array& values,
                     const Tolerance& tolerance = {}) {
    return add_array(argument, "expect", type_of<Array>(), std::as_bytes(std::span(values)),
                     &tolerance);
  }

  // These throw InputError for a mistake, such as an argument of the wrong type.
  KernelResult check(const Flags& flags = {}) const;
  KernelResult bench(const Flags& flags = {}) const;
  /// Every candidate that was tried. Those that passed come first, the fastest at the front.
  std::vector<KernelResult> tune(const Flags& flags = {}) const;

  /// Writes the kernel file and its data into a folder, and gives the file's path.
  std::filesystem::path save(const std::filesystem::path& folder) const;

 private:
  template <class Array>
  static HostType type_of() {
    return HostType::of<std::ranges::range_value_t<Array>>(HostType::Role::buffer);
  }
  KernelTest& add_array(const std::string& argument, const char* key, HostType type,
                        std::span<const std::byte> bytes, const Tolerance* tolerance);

  struct CLPROOF_PRIVATE State;
  std::unique_ptr<State> state_;
};

}  // namespace clproof
