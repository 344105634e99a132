#include "kernel_files/rounding.hpp"

#include <clproof/fill.hpp>
#include "kernel_files/values.hpp"

#include <algorithm>
#include <cmath>

namespace clproof {
namespace {

// A correct kernel may be as wrong as the reference would be on inputs that are off by this share.
double allowed_input_error(ScalarType output) {
  if (output == ScalarType::half) return 0x1p-9;
  return output == ScalarType::float32 ? 0x1p-17 : 0x1p-46;
}

void keep_largest_changes(const Array& reference, const Array& moved,
                          std::vector<double>& changes) {
  for (std::size_t index = 0; index < changes.size(); ++index) {
    const auto change =
        static_cast<double>(std::abs(value_at(moved, index) - value_at(reference, index)));
    if (std::isfinite(change)) changes[index] = std::max(changes[index], change);
  }
}

}  // namespace

InputMoves InputMoves::of(ScalarType type) {
  if (type == ScalarType::half) return {0x1p-8, 0x1p-3};
  return type == ScalarType::float32 ? InputMoves{0x1p-21, 0x1p-8} : InputMoves{0x1p-50, 0x1p-21};
}

Array moved_values(const Array& values, double share, std::uint64_t seed) {
  return make_array(values.type(), values.size(), [&](std::size_t index) {
    const long double value = value_at(values, index);
    if (!std::isfinite(value)) return values.bits(index);
    return nearest_bits(value * (1 - share * (random_bits(seed, index) * 0x1p-64L)), values.type());
  });
}

RoundingEstimate::RoundingEstimate(Array reference, ScalarType type, InputMoves moves)
    : reference_(std::move(reference)),
      type_(type),
      moves_(moves),
      small_changes_(reference_.size()),
      large_changes_(reference_.size()) {}

void RoundingEstimate::add(const Array& after_small_move, const Array& after_large_move) {
  keep_largest_changes(reference_, after_small_move, small_changes_);
  keep_largest_changes(reference_, after_large_move, large_changes_);
}

std::vector<double> RoundingEstimate::allowances() const {
  // A few samples of an error can all be small by chance.
  constexpr double noise_margin = 16;
  const double input_error = allowed_input_error(type_);
  const double noise_factor = std::min(noise_margin, input_error / moves_.small);
  std::vector<double> all(reference_.size());
  for (std::size_t index = 0; index < all.size(); ++index) {
    const double small = small_changes_[index];
    const double large = large_changes_[index];
    // Such a change is a jump, as when an input is compared with 1, and says nothing of rounding.
    if (small > large / 2) continue;
    all[index] =
        std::min(large / 8, std::max(noise_factor * small, large * input_error / moves_.large));
  }
  return all;
}

}  // namespace clproof
