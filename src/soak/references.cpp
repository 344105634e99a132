#include "soak/references.hpp"

#include <clproof/fill.hpp>
#include "core/base/multiversion.hpp"

#include <array>
#include <bit>
#include <cmath>

namespace clproof::soak {
namespace {

template <class Value>
Value first_value(std::uint32_t key) {
  for (const unsigned shift : {16U, 15U}) key = (key ^ (key >> shift)) * golden32;
  key ^= key >> 16U;
  if constexpr (std::is_integral_v<Value>) {
    return key;
  } else {
    return std::ldexp(static_cast<Value>(key >> 8U), -24) - Value{0.5};
  }
}

template <class Value, bool Fused>
Value next_value(Value older, Value newer) {
  if constexpr (std::is_integral_v<Value>) {
    return std::rotl(newer, 13) ^ (older * golden32 + newer);
  } else {
    constexpr Value damping = 0.3F;
    constexpr Value offset = -1.4F;
    if constexpr (Fused) return std::fma(newer, newer, std::fma(older, damping, offset));
    return newer * newer + (older * damping + offset);
  }
}

template <class Value>
std::uint32_t folded(Value value) {
  std::uint32_t word = 0;
  for (const std::uint32_t part : std::bit_cast<std::array<std::uint32_t, sizeof value / 4>>(value))
    word ^= part;
  return word;
}

template <class Value, bool Fused>
PeriodWords replay_chains(std::uint32_t seed, std::uint32_t rounds) {
  constexpr std::uint32_t chains = chain_period * chains_per_lane;
  std::array<Value, chains> older{};
  std::array<Value, chains> newer{};
  for (std::uint32_t chain = 0; chain < chains; ++chain) {
    older[chain] = first_value<Value>(seed + 2 * chain);
    newer[chain] = first_value<Value>(seed + 2 * chain + 1);
  }
  for (std::uint64_t step = 0; step < rounds * chain_steps_per_round; step += 2) {
    for (std::uint32_t chain = 0; chain < chains; ++chain) {
      older[chain] = next_value<Value, Fused>(older[chain], newer[chain]);
      newer[chain] = next_value<Value, Fused>(newer[chain], older[chain]);
    }
  }
  PeriodWords answers(chain_period);
  for (std::uint32_t chain = 0; chain < chains; ++chain) {
    std::uint32_t& digest = answers[chain / chains_per_lane];
    for (const Value value : {older[chain], newer[chain]})
      digest = digest * golden32 + folded(value);
  }
  return answers;
}

// The host must keep up with a GPU.
CLPROOF_ALSO_WITH("fma")
PeriodWords replay(ChainType type, bool fused, std::uint32_t seed, std::uint32_t rounds) {
  if (type == ChainType::integer) return replay_chains<std::uint32_t, false>(seed, rounds);
  if (type == ChainType::fp32)
    return fused ? replay_chains<float, true>(seed, rounds)
                 : replay_chains<float, false>(seed, rounds);
  return fused ? replay_chains<double, true>(seed, rounds)
               : replay_chains<double, false>(seed, rounds);
}

constexpr std::uint64_t inverse_of_golden64 = 0xf1de83e19937733d;
static_assert(golden64 * inverse_of_golden64 == 1);

}  // namespace

PeriodWords chain_answers(ChainType type, bool fused, std::uint32_t seed, std::uint32_t rounds) {
  return replay(type, fused, seed, rounds);
}

PeriodWords ring_answers(const Ring& ring, std::uint32_t seed, std::uint32_t rounds) {
  // All the hops together are one multiplication and one addition.
  const std::uint64_t hops = std::uint64_t{2} * rounds;
  std::uint32_t factor = 1;
  std::uint32_t term = 0;
  for (std::uint64_t hop = 0; hop < hops; ++hop) {
    factor *= golden32;
    term = term * golden32 + 1;
  }
  PeriodWords answers(ring.group_size);
  for (std::size_t cell = 0; cell < ring.cells; ++cell) {
    const auto origin = static_cast<std::uint32_t>((cell + hops * Ring::hop) % ring.cells);
    std::uint32_t& digest = answers[cell % ring.group_size];
    for (std::uint32_t word = 0; word < 4; ++word) {
      const std::uint32_t bits = (seed + 4 * origin + word) * golden32;
      digest = digest * golden32 + (bits ^ (bits >> 16U)) * factor + term;
    }
  }
  return answers;
}

MemoryPattern MemoryPattern::of_pass(std::uint64_t seed, std::uint64_t pass) {
  return {random_bits(seed, pass / 2), pass % 2 == 0 ? 0 : UINT64_MAX};
}

std::uint64_t MemoryPattern::at(std::uint64_t cell) const {
  const std::uint64_t product = (key + cell) * golden64;
  return product ^ (product >> 32U) ^ mask;
}

std::uint64_t MemoryPattern::cell_of(std::uint64_t word) const {
  word ^= mask;
  return (word ^ (word >> 32U)) * inverse_of_golden64 - key;
}

}  // namespace clproof::soak
