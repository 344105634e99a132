#pragma once

#include <clproof/mandelbrot.hpp>
#include "mandelbrot/rendering/geometry.hpp"

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace clproof::mandelbrot {

inline constexpr std::uint32_t default_max_iterations = 1024;
inline constexpr std::uint32_t max_side = 1'000'000;
inline constexpr std::uint32_t max_antialias = 16;
/// The limit of width x antialias^2, because a band is at least one row of pixels.
inline constexpr std::uint64_t max_samples_per_row = std::uint64_t{1} << 24U;
/// The reference orbit takes 44 bytes an iteration.
inline constexpr std::uint32_t max_deep_iterations = 200'000'000;
/// Near a cusp no iteration limit is enough, and a deep view's orbit takes memory in proportion.
inline constexpr std::uint32_t max_auto_iterations = 1U << 24U;
inline constexpr std::string_view min_view_size = "1e-10000";
inline constexpr std::string_view max_coordinate = "1e9";
inline constexpr double max_stretch = 1e6;
inline constexpr std::size_t max_colours = 4096;

/// A `Scene` with every automatic setting chosen. Its precision is never `automatic`.
struct ResolvedScene {
  View view{};
  std::uint32_t max_iterations = default_max_iterations;
  Precision precision = Precision::float32;
  bool fma = true;
  bool brute_force = false;
  std::uint32_t antialias = 1;
  std::string palette = Scene{}.palette;
  ColourScale colour_scale{};
  std::vector<std::uint32_t> colours{};
  Shading shading = Shading::none;
  double light_angle = Scene{}.light_angle;

  Geometry geometry() const { return Geometry(view, antialias); }

  /// The request that resolves to exactly this.
  Scene as_scene() const {
    return {view,    max_iterations, precision, fma,     brute_force, antialias,
            palette, colour_scale,   colours,   shading, light_angle};
  }

  bool operator==(const ResolvedScene&) const = default;
};

using BandSink = std::function<void(const Band&)>;

/// Throws InputError, naming the limit, unless the scene can be drawn.
void validate(const Scene& scene);

/// Whether samples are far enough apart, against a precision's rounding errors, to trust it.
bool resolves(Precision precision, const Geometry& geometry);

/// Whether the scene's own precision does so.
bool is_precise_enough(const Scene& scene);

/// The scene's precision or, if that is automatic, the cheapest that resolves it on devices with or
/// without `fp64`.
Precision precision_for(const Scene& scene, bool fp64 = true);

/// Resolves a valid scene with no preview: what it leaves automatic takes its default value.
ResolvedScene with_defaults(const Scene& scene, bool fp64 = true);

/// Whether the precision uses perturbation from a reference orbit.
inline bool is_deep(Precision precision) {
  return precision == Precision::deep || precision == Precision::deep_float32;
}

inline bool uses_fp64(Precision precision) {
  return precision != Precision::float32 && precision != Precision::deep_float32;
}

/// Whether a device with fp64 would use it for the scene.
inline bool uses_fp64(const Scene& scene) { return uses_fp64(precision_for(scene)); }

bool all_have_fp64(const std::vector<Device>& devices);

/// The highest iteration limit that a scene's precision allows.
std::uint32_t iteration_ceiling(const Scene& scene);

std::string_view name_of(Precision precision);
/// Throws InputError if there is none of that name.
Precision precision_named(std::string_view name);

inline bool has_filaments(Shading shading) {
  return shading == Shading::distance || shading == Shading::both;
}
inline bool has_slopes(Shading shading) {
  return shading == Shading::slope || shading == Shading::both;
}

std::string_view name_of(Shading shading);
Shading shading_named(std::string_view name);

}  // namespace clproof::mandelbrot
