#pragma once

#include "harness/plan/plan.hpp"

#include <array>
#include <cstdint>

namespace clproof {

/// The bytes that fill guards and unwritten scratch memory: those of inputs, and of other buffers.
/// No one value shows every bug. Adding to a huge number leaves it unchanged, adding a tiny one
/// changes nothing, and fmax passes over a negative one. So each run has others.
struct Fillers {
  std::uint8_t inputs;
  std::uint8_t others;
};

/// As floats: huge and tiny; both huge and negative; tiny and huge.
inline constexpr auto test_fillers =
    std::to_array<Fillers>({{0x58, 0x28}, {0xd8, 0xd0}, {0x30, 0x60}});
/// Unlike those, so that a reference does not repeat the same mistake with the same result.
inline constexpr auto reference_fillers = std::to_array<Fillers>({{0x48, 0x20}, {0xc8, 0xc0}});

inline TestPlan with_fillers(TestPlan plan, Fillers fillers) {
  // Nearby buffers differ, so that a copy from one's guard to another's shows.
  unsigned index = 0;
  for (PlanBuffer& buffer : plan.buffers) {
    buffer.filler = static_cast<std::uint8_t>(
        (buffer.use == PlanBuffer::Use::input ? fillers.inputs : fillers.others) + index++ % 8);
  }
  return plan;
}

}  // namespace clproof
