#include "harness/plan/ulp_scale.hpp"

#include <limits>

namespace clproof {

std::uint64_t from_ordinal(Ordinal number, ScalarType type) {
  if (!is_float(type)) return static_cast<std::uint64_t>(number) & (2 * sign_bit(type) - 1);
  const auto magnitude = static_cast<std::uint64_t>(
      std::min<Ordinal>(number < 0 ? -number : number, infinity_of(type)));
  return number < 0 ? magnitude | sign_bit(type) : magnitude;
}

double ulps_between(std::uint64_t a, std::uint64_t b, ScalarType type) {
  if (std::isnan(value_of(a, type)) || std::isnan(value_of(b, type)))
    return std::numeric_limits<double>::infinity();
  return std::abs(static_cast<double>(ordinal(a, type) - ordinal(b, type)));
}

UlpScale::UlpScale(ScalarType type)
    : type_(type), lowest_(lowest_of(type)), highest_(highest_of(type)) {}

long double UlpScale::position(long double value) const {
  value = std::clamp(value, lowest_, highest_);
  if (!is_float(type_)) return value;
  const std::uint64_t bits = nearest_bits(value, type_);
  const auto whole = static_cast<std::int64_t>(ordinal(bits, type_));
  const long double nearest = value_of(bits, type_);
  if (value == nearest) return whole;
  const long double next = value_of(from_ordinal(whole + (value > nearest ? 1 : -1), type_), type_);
  return whole + (value - nearest) / std::abs(next - nearest);
}

long double UlpScale::distance(long double reference, std::uint64_t bits) const {
  return std::abs(static_cast<long double>(ordinal(bits, type_)) - position(reference));
}

std::uint64_t UlpScale::limit(long double reference, long double radius, double ulps,
                              int direction) const {
  // These ordinals are multiplied by the direction, so that the largest is the furthest.
  const auto ordinal_near = [&](long double value) {
    return direction * ordinal(nearest_bits(value, type_), type_);
  };
  const long double end = std::clamp(reference + direction * radius, lowest_, highest_);
  const std::uint64_t near_end = nearest_bits(end, type_);
  const bool overshoots = direction * (value_of(near_end, type_) - end) > 0;
  Ordinal furthest = std::max(ordinal_near(reference),
                              direction * ordinal(near_end, type_) - (overshoots ? 1 : 0));
  if (ulps > 0) {
    const auto last = static_cast<long double>(ordinal_near(direction > 0 ? highest_ : lowest_));
    const long double by_ulps = std::floor(direction * position(reference) + ulps);
    furthest = std::max(furthest, static_cast<Ordinal>(std::min(by_ulps, last)));
  }
  return from_ordinal(direction * furthest, type_);
}

}  // namespace clproof
