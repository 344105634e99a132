#include "kernels/worker/rounding.hpp"

#include <clproof/fill.hpp>
#include "kernels/worker/bounds.hpp"
#include "kernels/worker/values.hpp"

#include <algorithm>
#include <cmath>

namespace clproof::kernels {
namespace {

constexpr int max_integer_step = 3;
// A few samples of an error can all be small by chance.
constexpr double noise_margin = 16;

// A correct kernel may be as wrong as the reference would be on inputs that are off by this share.
double allowed_input_error(ScalarType output) {
  if (output == ScalarType::half) return 0x1p-9;
  return output == ScalarType::float32 ? 0x1p-17 : 0x1p-46;
}

// `magnitude_of` gives each element's new magnitude, from its old one and a random fraction.
template <class Magnitude>
Array with_magnitudes(const Array& values, std::uint64_t seed, const Magnitude& magnitude_of) {
  return make_array(values.type(), values.size(), [&](std::size_t index) {
    const long double value = value_at(values, index);
    if (!std::isfinite(value)) return values.bits(index);
    const long double moved = magnitude_of(std::abs(value), random_bits(seed, index) * 0x1p-64L);
    return nearest_bits(std::copysign(std::max(moved, 0.0L), value), values.type());
  });
}

void keep_largest_changes(const Array& reference, const Array& perturbed,
                          std::vector<double>& changes) {
  for (std::size_t index = 0; index < changes.size(); ++index) {
    const auto change =
        static_cast<double>(std::abs(value_at(perturbed, index) - value_at(reference, index)));
    if (std::isfinite(change)) changes[index] = std::max(changes[index], change);
  }
}

// Up to four series may be interleaved, as the parts of complex numbers are.
double size_at_crossing(const Array& values, std::size_t index) {
  constexpr std::size_t max_stride = 4;
  long double size = 0;
  for (std::size_t stride = 1; stride <= std::min({max_stride, index, values.size() - 1 - index});
       ++stride) {
    const long double before = value_at(values, index - stride);
    const long double after = value_at(values, index + stride);
    if (before * after < 0 && std::isfinite(before * after))
      size = std::max(size, std::min(std::abs(before), std::abs(after)));
  }
  return static_cast<double>(size);
}

}  // namespace

double max_magnitude(const Array& values) {
  double largest = 0;
  for (std::size_t index = 0; index < values.size(); ++index) {
    const auto size = static_cast<double>(std::abs(value_at(values, index)));
    if (std::isfinite(size)) largest = std::max(largest, size);
  }
  return largest;
}

Perturbation Perturbation::of(const std::vector<Array>& inputs) {
  // The least precise input decides.
  Perturbation perturbation{0x1p-50, 0x1p-21};
  double largest_integer = 1;
  for (const Array& input : inputs) {
    if (input.type() == ScalarType::half) return {0x1p-8, 0x1p-3};
    if (input.type() == ScalarType::float32) perturbation = {0x1p-21, 0x1p-8};
    if (is_float(input.type())) continue;
    largest_integer = std::max(largest_integer, max_magnitude(input));
    perturbation = {1 / largest_integer, 0.5, true};
  }
  return perturbation;
}

Array Perturbation::perturb_slightly(const Array& values, std::uint64_t seed, int direction) const {
  return with_magnitudes(values, are_integers ? random_bits(seed, direction) : seed,
                         [&](long double size, long double fraction) {
                           return are_integers
                                      ? size - std::floor(fraction * (max_integer_step + 1))
                                      : size * (1 + direction * small * (2 * fraction - 1));
                         });
}

Array Perturbation::perturb_further(const Array& values, std::uint64_t seed) const {
  return with_magnitudes(values, seed, [this](long double size, long double fraction) {
    // One more unit lets small integers move too.
    return size -
           (are_integers ? std::round(fraction * (size * large + 1)) : fraction * size * large);
  });
}

RoundingEstimate::RoundingEstimate(Array reference, ScalarType type, Perturbation perturbation)
    : reference_(std::move(reference)),
      type_(type),
      perturbation_(perturbation),
      small_changes_(reference_.size()),
      large_changes_(reference_.size()),
      own_errors_(reference_.size()) {}

void RoundingEstimate::add_small(const Array& one_way, const Array& other_way) {
  keep_largest_changes(reference_, one_way, small_changes_);
  keep_largest_changes(reference_, other_way, small_changes_);
  for (std::size_t index = 0; index < own_errors_.size(); ++index) {
    const long double rest =
        value_at(one_way, index) + value_at(other_way, index) - 2 * value_at(reference_, index);
    own_errors_[index] = std::max(own_errors_[index], static_cast<double>(std::abs(rest)));
  }
}

void RoundingEstimate::add_large(const Array& perturbed) {
  keep_largest_changes(reference_, perturbed, large_changes_);
}

std::vector<double> RoundingEstimate::allowances() const {
  const double input_error = allowed_input_error(type_);
  std::vector<double> all(reference_.size());
  for (std::size_t index = 0; index < all.size(); ++index) {
    const double small = small_changes_[index];
    const double large = large_changes_[index];
    const double by_small = small * std::min(noise_margin, input_error / perturbation_.small);
    const double by_large = large * input_error / perturbation_.large;
    if (perturbation_.are_integers) {
      // An integer may be an index, or an exponent, so only what both perturbations agree on
      // counts.
      all[index] = std::min(by_small, by_large);
    } else if (small <= large / 2) {
      // Otherwise it jumped, as when an input is compared with 1, which says nothing of rounding.
      all[index] = std::min(large / 8, std::max(by_small, by_large));
    }
    if (uses_crossings_)
      all[index] = std::max(all[index],
                            default_bounds(type_).relative * size_at_crossing(reference_, index));
  }
  cap_allowances(all);
  return all;
}

// Small differences of large inputs are very sensitive to them, and yet may be computed exactly.
// If most of the output is like that, the allowances would let zeros pass for it.
void RoundingEstimate::cap_allowances(std::vector<double>& allowances) const {
  // With fewer elements, the reference may have come out exact by chance.
  constexpr std::size_t min_elements = 16;
  if (reference_.type() != type_) return;
  std::vector<double> hidden;
  for (std::size_t index = 0; index < allowances.size(); ++index) {
    const auto size = static_cast<double>(std::abs(value_at(reference_, index)));
    if (size > noise_margin * own_errors_[index] && size <= allowances[index])
      hidden.push_back(size);
  }
  if (hidden.size() < std::max(min_elements, allowances.size() / 2)) return;
  const auto median = hidden.begin() + std::ssize(hidden) / 2;
  std::nth_element(hidden.begin(), median, hidden.end());
  for (double& allowance : allowances) allowance = std::min(allowance, *median / 4);
}

}  // namespace clproof::kernels
