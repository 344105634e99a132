#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

// What the loads' kernels must give, worked out on the host.

namespace clproof::soak {

/// 2^32 and 2^64 over the golden ratio. Both are odd, so multiplying by them can be undone.
inline constexpr std::uint32_t golden32 = 0x9e3779b9;
inline constexpr std::uint64_t golden64 = 0x9e3779b97f4a7c15;

/// Lanes this far apart do the same arithmetic. It is the width of a warp.
inline constexpr std::size_t chain_period = 32;
/// This many fill a CPU's pipelines, and fit in its 16 registers.
inline constexpr std::size_t chains_per_lane = 6;
inline constexpr std::size_t chain_steps_per_round = 32;

/// A word for each lane or work-item of a period. Word `i` of a pass must be
/// `answers[i % size] + i * golden32`, so that no word can stand in for another.
using PeriodWords = std::vector<std::uint32_t>;

enum class ChainType { fp32, fp64, integer };
PeriodWords chain_answers(ChainType type, bool fused, std::uint32_t seed, std::uint32_t rounds);

/// A ring of local memory, in cells of four words.
struct Ring {
  /// The cells that a word moves by. It is odd and longer than a wavefront, so that words visit
  /// every cell and cross between wavefronts.
  static constexpr std::size_t hop = 97;

  std::size_t cells = 0;
  std::size_t group_size = 0;
};
PeriodWords ring_answers(const Ring& ring, std::uint32_t seed, std::uint32_t rounds);

/// A different 64-bit word for each cell of memory.
struct MemoryPattern {
  /// An odd pass writes the complement of the one before, so two passes try each bit both ways.
  static MemoryPattern of_pass(std::uint64_t seed, std::uint64_t pass);

  std::uint64_t at(std::uint64_t cell) const;
  /// The cell that this word belongs in. A word from anywhere else gives a huge number.
  std::uint64_t cell_of(std::uint64_t word) const;

  std::uint64_t key = 0;
  std::uint64_t mask = 0;
};

}  // namespace clproof::soak
