#pragma once

#include "harness/plan/plan.hpp"

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace clproof {

/// A buffer's whole contents: a guard, its values among their gaps, and another guard.
class GuardedBuffer {
 public:
  /// The contents before the launches. An output with no initial values gets poison.
  /// `guard_bytes` must be a multiple of the element's size.
  GuardedBuffer(const PlanBuffer& buffer, std::size_t guard_bytes);

  /// Replaces an output's initial values with the expected ones.
  void set_expected() {
    if (!buffer_.expected.values.empty()) scatter(buffer_.expected.values);
  }

  std::span<const std::byte> bytes() const { return bytes_; }
  /// What guards and gaps hold. Repeated, it is neither zero nor a NaN in any type.
  std::byte filler() const {
    return std::byte(buffer_.filler.value_or(buffer_.is_output() ? 0x5a : 0x2c));
  }

  struct Cell {
    enum class Kind { value, slack, untouched };
    Kind kind;
    /// The value's index, or the nearest value's.
    std::size_t index;
  };
  /// What an element is, counting from the start of the first guard.
  Cell cell(std::size_t element) const;
  std::size_t guard_elements() const { return guard_; }

 private:
  void scatter(const Array& values);

  const PlanBuffer& buffer_;
  std::size_t guard_;
  std::vector<std::byte> bytes_;
};

/// The guard size and the alignment of host memory, in a plan of API calls.
inline constexpr std::size_t host_guard_bytes = 128;
inline constexpr std::size_t host_page_bytes = 4096;

/// The size of each guard of a buffer: enough for a stray vector, and a legal sub-buffer origin.
std::size_t guard_bytes(const TestPlan& plan, const PlanBuffer& buffer, std::size_t alignment);

}  // namespace clproof
