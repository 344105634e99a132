#pragma once

#include "harness/plan/plan.hpp"
#include "kernels/description/description.hpp"

namespace clproof::kernels {

/// The values of `type` that are within the bounds of a reference, which may be more precise. The
/// nearest is always allowed, and either zero for a zero. `allowances` may give each element an
/// absolute bound of its own.
Expected allowed_by(const Array& reference, const ErrorBounds& bounds, ScalarType type,
                    std::span<const double> allowances = {});

/// Lets some bytes hold anything. `padding` has 1 for each of those, and repeats along the buffer.
Expected with_padding(Expected bytes, std::span<const std::uint8_t> padding);

/// The bounds against a reference that a kernel computed, which has rounding errors of its own.
ErrorBounds default_bounds(ScalarType type);
/// The same for a buffer or an image.
ErrorBounds bounds_between_builds(const PlanBuffer& buffer);

/// The bounds in words, such as "ulps = 2 or relative = 1e-05", or "no error".
std::string text_of(const ErrorBounds& bounds);

/// A clause on the bounds that would let `actual` pass, or nothing if its errors are too large to
/// be rounding.
std::string suggest_bounds(const Array& reference, const Array& actual);

}  // namespace clproof::kernels
