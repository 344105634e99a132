#pragma once

#include "mandelbrot/rendering/scene.hpp"

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace clproof::mandelbrot {

/// sRGB levels from 0 to 255, not yet rounded.
using Colour = std::array<double, 3>;

/// Steps past the escape stop at this |z|^2.
inline constexpr double smooth_norm = 65536;

/// The steps past the escape that go into a smooth count, for every palette but the classic one.
inline constexpr std::uint32_t smooth_steps = 6;

// Constants of shading, which docs/mandelbrot/colour.md explains. Lengths are in pixels.
inline constexpr float filament_width = 0.125F;
inline constexpr float filament_light = 0.125F;
inline constexpr float slope_onset = 0.5F;
inline constexpr float slope_reach_in_widths = 0.125F;
inline constexpr float shadow_depth = 0.625F;
inline constexpr float highlight_strength = 0.1875F;

struct Palette {
  /// The name is empty for a scene's own colours.
  std::string_view name;
  /// Colours evenly spaced round the cycle, as 0xRRGGBB. The classic palette is a formula, and has
  /// none.
  std::span<const std::uint32_t> stops;
  /// Steps past the escape that go into a smooth count.
  std::uint32_t extra_steps;

  /// `place` is in cycles.
  Colour at(double place) const;
  /// The cycles of a logarithmic scale at which its colours change no faster than the eye follows.
  float comfortable_cycles() const;
};

inline constexpr std::size_t palette_size = 4096;

/// A palette as colour.cl reads it.
struct PaletteTables {
  explicit PaletteTables(const Palette& palette);

  std::vector<std::uint32_t> packed;
  std::vector<float> light;
  std::vector<std::uint8_t> encoding;
};

/// A scene's colour scale and shading, as the kernel `colour` takes them.
struct ColourArguments {
  explicit ColourArguments(const ResolvedScene& scene);

  cl_uint logarithmic;
  /// The whole parts. A float could not hold a large count together with its fraction.
  cl_uint start;
  cl_uint period;
  /// The fractions of those two, and the cycles.
  cl_float4 fine_scale{};
  cl_float4 shading{};
};

/// The palette of `own_colours`, to which it refers, or if there are none, the built-in one. Throws
/// InputError, listing the palettes, for an unknown name.
Palette find_palette(const std::string& name, std::span<const std::uint32_t> own_colours);

/// The same for a `Scene` or a `ResolvedScene`.
Palette palette_of(const auto& scene) { return find_palette(scene.palette, scene.colours); }

bool is_classic(const Scene& scene);

/// The colour scale for a scene that was given none: the AMD sample's for the classic palette
/// within the reach of doubles, and otherwise an automatic one.
std::optional<ColourScale> default_colour_scale(const Scene& scene);

/// Between an sRGB level and linear light from 0 to 1 (IEC 61966-2-1).
double light_of(double level);
double level_of(double light);

}  // namespace clproof::mandelbrot
