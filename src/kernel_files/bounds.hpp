#pragma once

#include "kernel_files/kernel_file.hpp"
#include "plan/plan.hpp"

#include <string>

namespace clproof {

/// The values of `type` that are within the bounds of a reference, which may be more precise. The
/// nearest is always allowed, and either zero for a zero.
Expected allowed_by(const Array& reference, const ErrorBounds& bounds, ScalarType type);

/// For a reference that a kernel computed, and which so has rounding errors of its own.
ErrorBounds default_bounds(const Array& reference, ScalarType type);

/// Such as "ulps = 2 or relative = 1e-05", or "no error".
std::string text_of(const ErrorBounds& bounds);

/// A clause on the bounds that would let `actual` pass, or nothing if none would.
std::string suggest_bounds(const Array& reference, const Array& actual);

}  // namespace clproof
