#include "mandelbrot/rendering/reference_colour.hpp"

#include "mandelbrot/rendering/colouring.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace clproof::mandelbrot {
namespace {

double palette_position(const Escape& sample, const ColourScale& scale, const Palette& palette) {
  std::complex<double> z = sample.z;
  std::uint32_t extra = 0;
  for (; extra < palette.extra_steps && std::norm(z) < smooth_norm; ++extra) z = z * z + sample.c;
  const double smooth =
      1.0 + sample.count + extra - std::log2(std::log2(std::max(std::norm(z), 2.0)));
  const double position = (smooth - scale.start) / scale.period;
  if (!scale.logarithmic) return position;
  return scale.cycles * std::copysign(std::log2(1 + std::abs(position)), position);
}

ColourRange unshaded_colour(const Escape& sample, const ResolvedScene& scene,
                            const Palette& palette) {
  if (sample.count == scene.max_iterations) return {};
  const double position = palette_position(sample, scene.colour_scale, palette);
  if (scene.colours.empty()) {
    const Colour colour = palette.at(position);
    return {colour, colour};
  }
  const double entry = std::floor(position * palette_size);
  ColourRange range{palette.at(entry / palette_size), palette.at((entry + 1) / palette_size)};
  for (std::size_t channel = 0; channel < range.low.size(); ++channel) {
    if (range.low[channel] > range.high[channel])
      std::swap(range.low[channel], range.high[channel]);
  }
  return range;
}

// A sample's light is multiplied by the first, and the second is added.
std::pair<double, double> shading_of(const Escape& sample, const ResolvedScene& scene) {
  if (scene.shading == Shading::none || sample.count == scene.max_iterations) return {1, 0};
  const std::complex<double> away(sample.exterior.distance_x, -sample.exterior.distance_y);
  const double distance = std::abs(away);
  double lit = 0;
  if (scene.shading != Shading::distance) {
    const double reach = 1.0 * slope_reach_in_widths * scene.view.width;
    lit = std::cos(std::arg(away) - std::fmod(scene.light_angle, 360) * std::numbers::pi / 180) *
          distance / (distance + slope_onset) * reach / (reach + distance);
  }
  const double filament =
      scene.shading == Shading::slope
          ? 1
          : std::lerp(1.0 * filament_light, 1.0, distance / (distance + filament_width));
  const double highlight = lit > 0 ? highlight_strength * lit * lit : 0;
  const double kept = lit > 0 ? 1 - highlight : std::pow(1 + shadow_depth * lit, 2);
  return {kept * filament, highlight * filament};
}

}  // namespace

ColourRange reference_colour(std::span<const Escape> samples, const ResolvedScene& scene,
                             const Palette& palette) {
  if (samples.size() == 1 && scene.shading == Shading::none)
    return unshaded_colour(samples[0], scene, palette);
  ColourRange mean;
  const auto count = static_cast<double>(samples.size());
  for (const Escape& sample : samples) {
    const ColourRange own = unshaded_colour(sample, scene, palette);
    const auto [factor, added] = shading_of(sample, scene);
    for (std::size_t channel = 0; channel < mean.low.size(); ++channel) {
      mean.low[channel] += (light_of(own.low[channel]) * factor + added) / count;
      mean.high[channel] += (light_of(own.high[channel]) * factor + added) / count;
    }
  }
  for (Colour* colour : {&mean.low, &mean.high}) {
    for (double& channel : *colour) channel = level_of(channel);
  }
  return mean;
}

}  // namespace clproof::mandelbrot
