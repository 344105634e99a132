#pragma once

#include "harness/plan/plan.hpp"

#include <array>
#include <cstdint>

namespace clproof::kernels {

/// The bytes that fill guards and unwritten scratch memory: those of inputs, and of other buffers.
/// No one value shows every bug. Adding to a huge number leaves it unchanged, adding a tiny one
/// changes nothing, and fmax passes over a negative one. So each run has its own pattern.
struct FillPattern {
  std::uint8_t inputs;
  std::uint8_t others;
};

/// Read as floats, these are: huge and tiny; both huge and negative; tiny and huge.
inline constexpr auto test_patterns =
    std::to_array<FillPattern>({{0x58, 0x28}, {0xd8, 0xd0}, {0x30, 0x60}});
/// These differ from the test patterns, so that a reference does not repeat the same mistake with
/// the same result.
inline constexpr auto reference_patterns = std::to_array<FillPattern>({{0x48, 0x20}, {0xc8, 0xc0}});

inline TestPlan with_fill_pattern(TestPlan plan, FillPattern pattern) {
  // Nearby buffers differ, so that a copy from one's guard to another's shows.
  unsigned index = 0;
  for (PlanBuffer& buffer : plan.buffers) {
    buffer.filler = static_cast<std::uint8_t>(
        (buffer.use == PlanBuffer::Use::input ? pattern.inputs : pattern.others) + index++ % 8);
  }
  return plan;
}

}  // namespace clproof::kernels
