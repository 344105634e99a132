#include "kernels/bounds.hpp"

#include "harness/measure/largest_errors.hpp"
#include "kernels/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace clproof {
namespace {

/// A type's values, numbered in order from zero, so that neighbours are 1 apart.
class Ladder {
 public:
  explicit Ladder(ScalarType type)
      : type_(type), sign_(sign_bit(type)), lowest_(lowest_of(type)), highest_(highest_of(type)) {}

  long double rung_of(std::uint64_t bits) const {
    if (!is_float(type_)) return value_of(bits, type_);
    const auto magnitude = static_cast<long double>(bits & (sign_ - 1));
    return (bits & sign_) != 0 ? -magnitude : magnitude;
  }

  /// A number's place, which may lie between two rungs. It stops at the finite ends.
  long double place_of(long double value) const {
    value = std::clamp(value, lowest_, highest_);
    if (!is_float(type_)) return value;
    const std::uint64_t nearest = nearest_bits(value, type_);
    const long double rung = rung_of(nearest);
    const long double error = value - value_of(nearest, type_);
    if (error == 0) return rung;
    const long double next = value_of(bits_of(rung + (error > 0 ? 1 : -1)), type_);
    return rung + error / std::abs(next - value_of(nearest, type_));
  }

  /// The last rung that is not beyond `value`, when going in a `direction` of 1 or -1.
  long double rung_within(long double value, int direction) const {
    value = std::clamp(value, lowest_, highest_);
    if (!is_float(type_)) return direction * std::floor(direction * value);
    const std::uint64_t nearest = nearest_bits(value, type_);
    return rung_of(nearest) - (direction * (value_of(nearest, type_) - value) > 0 ? direction : 0);
  }

  std::uint64_t bits_of(long double rung) const {
    if (!is_float(type_)) return nearest_bits(std::clamp(rung, lowest_, highest_), type_);
    const auto magnitude =
        static_cast<std::uint64_t>(std::min<long double>(std::abs(rung), infinity_of(type_) - 1));
    return rung < 0 ? sign_ | magnitude : magnitude;
  }

 private:
  ScalarType type_;
  std::uint64_t sign_;
  long double lowest_;
  long double highest_;
};

}  // namespace

Expected allowed_by(const Array& reference, const ErrorBounds& bounds, ScalarType type,
                    std::span<const double> allowances) {
  const Array nearest = reference.type() == type
                            ? reference
                            : make_array(type, reference.size(), [&](std::size_t index) {
                                return nearest_bits(value_at(reference, index), type);
                              });
  if (bounds.absolute == 0 && bounds.relative == 0 && bounds.ulps == 0) {
    return is_float(type) ? Expected{nearest, nearest, nearest} : Expected{nearest};
  }
  const Ladder ladder(type);
  const auto end = [&](int direction) {
    return make_array(type, reference.size(), [&](std::size_t index) {
      if (!std::isfinite(value_at(nearest, index))) return nearest.bits(index);
      const long double right = value_at(reference, index);
      const auto radius = std::max<long double>({bounds.absolute, bounds.relative * std::abs(right),
                                                 allowances.empty() ? 0 : allowances[index]});
      long double reach =
          std::max(direction * ladder.rung_of(nearest.bits(index)),
                   direction * ladder.rung_within(right + direction * radius, direction));
      if (bounds.ulps > 0)
        reach = std::max(reach, std::floor(direction * ladder.place_of(right) + bounds.ulps));
      return ladder.bits_of(direction * reach);
    });
  };
  return {nearest, end(-1), end(1)};
}

ErrorBounds default_bounds(ScalarType type) {
  // Subnormals have few digits, and a device may flush them.
  if (type == ScalarType::half) return {.absolute = 0x1p-23, .relative = 1e-2};
  if (type == ScalarType::float32) return {.absolute = FLT_MIN, .relative = 1e-4};
  if (type == ScalarType::float64) return {.absolute = DBL_MIN, .relative = 1e-11};
  return {};
}

std::string text_of(const ErrorBounds& bounds) {
  std::vector<std::string> parts;
  if (bounds.ulps > 0) parts.push_back(fmt::format("ulps = {:g}", bounds.ulps));
  if (bounds.relative > 0) parts.push_back(fmt::format("relative = {:g}", bounds.relative));
  if (bounds.absolute > 0) parts.push_back(fmt::format("absolute = {:g}", bounds.absolute));
  return parts.empty() ? "no error" : fmt::format("{}", fmt::join(parts, " or "));
}

std::string suggest_bounds(const Array& reference, const Array& actual) {
  const ScalarType type = actual.type();
  if (!is_float(type)) return "";
  const Ladder ladder(type);
  LargestErrors largest;
  std::size_t zeros = 0;
  for (std::size_t index = 0; index < actual.size(); ++index) {
    const long double right = value_at(reference, index);
    const long double nearest = value_of(nearest_bits(right, type), type);
    const long double got = value_at(actual, index);
    largest.add_expected(static_cast<double>(right));
    if (got == nearest || (std::isnan(got) && std::isnan(right))) continue;
    // Many zeros are far more often values that were lost than values that were rounded.
    if (got == 0 && ++zeros > actual.size() / 100) return "";
    if (!std::isfinite(got) || !std::isfinite(nearest)) return "";
    const long double ulps = std::abs(ladder.rung_of(actual.bits(index)) - ladder.place_of(right));
    largest.add(static_cast<double>(std::abs(got - right)),
                static_cast<double>(std::abs((got - right) / right)), static_cast<double>(ulps));
  }
  return largest.suggestion();
}

}  // namespace clproof
