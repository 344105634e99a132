#include "kernels/worker/bounds.hpp"

#include "harness/measure/largest_errors.hpp"
#include "harness/plan/ulp_scale.hpp"
#include "kernels/worker/values.hpp"

#include <cfloat>
#include <cmath>

namespace clproof::kernels {

Expected allowed_by(const Array& reference, const ErrorBounds& bounds, ScalarType type,
                    std::span<const double> allowances) {
  const Array nearest = reference.type() == type
                            ? reference
                            : make_array(type, reference.size(), [&](std::size_t index) {
                                return nearest_bits(value_at(reference, index), type);
                              });
  if (bounds.is_exact())
    return is_float(type) ? Expected{nearest, nearest, nearest} : Expected{nearest};
  const UlpScale scale(type);
  const auto end = [&](int direction) {
    return make_array(type, reference.size(), [&](std::size_t index) {
      if (!std::isfinite(value_at(nearest, index))) return nearest.bits(index);
      const long double right = value_at(reference, index);
      const double radius = std::max(radius_of(bounds.absolute, bounds.relative, right),
                                     allowances.empty() ? 0 : allowances[index]);
      return scale.limit(right, radius, bounds.ulps, direction);
    });
  };
  return {nearest, end(-1), end(1)};
}

Expected with_padding(Expected bytes, std::span<const std::uint8_t> padding) {
  if (padding.empty()) return bytes;
  const auto widen = [&](Array& end, std::uint64_t limit) {
    const Array before = end.empty() ? bytes.values : end;
    end = make_array(before.type(), before.size(), [&](std::size_t index) {
      return padding[index % padding.size()] != 0 ? limit : before.bits(index);
    });
  };
  widen(bytes.low, 0);
  widen(bytes.high, UINT8_MAX);
  return bytes;
}

ErrorBounds default_bounds(ScalarType type) {
  // Subnormals have few digits, and a device may flush them.
  if (type == ScalarType::half) return {.absolute = 0x1p-23, .relative = 1e-2};
  if (type == ScalarType::float32) return {.absolute = FLT_MIN, .relative = 1e-4};
  if (type == ScalarType::float64) return {.absolute = DBL_MIN, .relative = 1e-11};
  return {};
}

ErrorBounds bounds_between_builds(const PlanBuffer& buffer) {
  // A driver may round a colour either way.
  if (buffer.image && buffer.image->format().type.is_normalised) return {.absolute = 1};
  return default_bounds(buffer.type);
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
  const UlpScale scale(type);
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
    const long double ulps = scale.distance(right, actual.bits(index));
    largest.add(static_cast<double>(std::abs(got - right)),
                static_cast<double>(std::abs((got - right) / right)), static_cast<double>(ulps));
  }
  return largest.suggestion();
}

}  // namespace clproof::kernels
