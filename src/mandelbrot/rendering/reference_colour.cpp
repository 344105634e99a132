#include "mandelbrot/rendering/reference_colour.hpp"

#include "mandelbrot/rendering/colouring.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace clproof {
namespace {

double place_in_palette(const Escape& sample, const ColourScale& scale, const Palette& palette) {
  std::complex<double> z = sample.z;
  std::uint32_t extra = 0;
  for (; extra < palette.extra_steps && std::norm(z) < smooth_norm; ++extra) z = z * z + sample.c;
  const double smooth =
      1.0 + sample.count + extra - std::log2(std::log2(std::max(std::norm(z), 2.0)));
  const double place =
      (smooth - scale.start - scale.start_fraction) / (1.0 * scale.period + scale.period_fraction);
  if (!scale.logarithmic) return place;
  return scale.cycles * std::copysign(std::log2(1 + std::abs(place)), place);
}

ColourRange unshaded_colour(const Escape& sample, const Scene& scene, const Palette& palette) {
  if (sample.count == scene.max_iterations) return {};
  const double place = place_in_palette(sample, *scene.colour_scale, palette);
  if (scene.colours.empty()) {
    const Colour colour = palette.at(place);
    return {colour, colour};
  }
  const double entry = std::floor(place * palette_size);
  ColourRange range{palette.at(entry / palette_size), palette.at((entry + 1) / palette_size)};
  for (std::size_t channel = 0; channel < range.least.size(); ++channel) {
    if (range.least[channel] > range.most[channel])
      std::swap(range.least[channel], range.most[channel]);
  }
  return range;
}

// A sample's light is multiplied by the first, and the second is added.
std::pair<double, double> shading_of(const Escape& sample, const Scene& scene) {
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
  const double gleam = lit > 0 ? gleam_height * lit * lit : 0;
  const double kept = lit > 0 ? 1 - gleam : std::pow(1 + shadow_depth * lit, 2);
  return {kept * filament, gleam * filament};
}

}  // namespace

ColourRange reference_colour(std::span<const Escape> samples, const Scene& scene,
                             const Palette& palette) {
  if (samples.size() == 1 && scene.shading == Shading::none)
    return unshaded_colour(samples[0], scene, palette);
  ColourRange mean;
  const auto count = static_cast<double>(samples.size());
  for (const Escape& sample : samples) {
    const ColourRange own = unshaded_colour(sample, scene, palette);
    const auto [factor, added] = shading_of(sample, scene);
    for (std::size_t channel = 0; channel < mean.least.size(); ++channel) {
      mean.least[channel] += (light_of(own.least[channel]) * factor + added) / count;
      mean.most[channel] += (light_of(own.most[channel]) * factor + added) / count;
    }
  }
  for (Colour* colour : {&mean.least, &mean.most}) {
    for (double& channel : *colour) channel = level_of(channel);
  }
  return mean;
}

}  // namespace clproof
