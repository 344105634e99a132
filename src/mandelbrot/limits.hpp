#pragma once

#include <clproof/mandelbrot.hpp>
#include "mandelbrot/geometry.hpp"

#include <cstdint>
#include <string_view>

namespace clproof {

inline constexpr std::uint32_t largest_side = 1'000'000;
inline constexpr std::uint32_t largest_antialias = 16;
/// Of width x antialias^2, because a band is at least one row of pixels.
inline constexpr std::uint64_t most_samples_a_row = std::uint64_t{1} << 24U;
/// The reference orbit takes 44 bytes an iteration.
inline constexpr std::uint32_t largest_deep_cap = 200'000'000;
inline constexpr std::string_view smallest_size = "1e-10000";
inline constexpr std::string_view largest_coordinate = "1e9";
inline constexpr double largest_stretch = 1e6;

/// Throws InputError, naming the limit, unless the scene can be drawn.
void validate(const Scene& scene);

/// Whether samples are far enough apart, against a precision's rounding errors, to trust it.
bool resolves(Precision precision, const Geometry& geometry);

/// The scene's precision or, if that is automatic, the cheapest that resolves it.
Precision precision_for(const Scene& scene);

inline bool needs_fp64(const Scene& scene) { return precision_for(scene) != Precision::float32; }

std::string_view name_of(Precision precision);
/// Throws InputError if there is none of that name.
Precision precision_named(std::string_view name);

}  // namespace clproof
