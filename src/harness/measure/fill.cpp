#include <clproof/fill.hpp>

namespace clproof {
namespace {

// SplitMix64's output function (Steele, Lea and Flood, 2014).
std::uint64_t mix(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

}  // namespace

// Unlike the standard engines, this can start anywhere, so chunks can be filled in any order.
std::uint64_t random_bits(std::uint64_t seed, std::uint64_t index) {
  return mix(mix(seed) + (index + 1) * 0x9e3779b97f4a7c15U);
}

}  // namespace clproof
