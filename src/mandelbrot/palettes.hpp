#pragma once

#include <clproof/mandelbrot.hpp>

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace clproof {

/// sRGB levels from 0 to 255, not yet rounded.
using Colour = std::array<double, 3>;

/// Steps past the escape stop at this |z|^2.
inline constexpr double smooth_norm = 65536;

struct Palette {
  std::string_view name;
  /// Evenly spaced round the cycle, as 0xRRGGBB. The classic palette is a formula, and has none.
  std::span<const std::uint32_t> stops;
  /// Steps past the escape that go into a smooth count.
  std::uint32_t extra_steps;

  /// `place` is in cycles.
  Colour at(double place) const;
};

inline constexpr std::size_t palette_size = 4096;

/// A palette as colour.cl reads it.
struct PaletteTables {
  explicit PaletteTables(const Palette& palette);

  std::vector<std::uint32_t> packed;
  std::vector<float> light;
  std::vector<std::uint8_t> encoding;
};

/// Throws InputError, listing the palettes, if there is none of that name.
const Palette& palette_named(std::string_view name);

/// The colour scale that goes with a palette when none is given.
std::optional<ColourScale> usual_scale_of(std::string_view palette);

/// Between an sRGB level and linear light from 0 to 1 (IEC 61966-2-1).
double light_of(double level);
double level_of(double light);

}  // namespace clproof
