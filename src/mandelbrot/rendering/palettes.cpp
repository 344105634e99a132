#include "mandelbrot/rendering/palettes.hpp"

#include <clproof/error.hpp>
#include "core/base/lists.hpp"
#include "core/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

namespace clproof::mandelbrot {
namespace {

using Stops = std::array<std::uint32_t, 6>;
constexpr Stops ocean{0x061238, 0x14508f, 0x5fb8dc, 0xf6f8ee, 0xf2a93b, 0x6e2a1c};
constexpr Stops ember{0x16060f, 0x66122b, 0xd2441f, 0xfbb13c, 0xfdf3cf, 0x8a4a52};
constexpr Stops aurora{0x0a0f2c, 0x11606b, 0x35c48d, 0xe4f7b8, 0xc77ddb, 0x452a8c};
constexpr Stops dusk{0x1b1638, 0x5a3d8a, 0xd9688f, 0xffd7a8, 0x8fc1d4, 0x2f5484};
constexpr Stops ink{0x14161c, 0x4a4f5a, 0xb9b8b2, 0xfaf7ee, 0xb9b8b2, 0x4a4f5a};

constexpr std::array<Palette, 6> palettes{{{"classic", {}, 0},
                                           {"ocean", ocean, smooth_steps},
                                           {"ember", ember, smooth_steps},
                                           {"aurora", aurora, smooth_steps},
                                           {"dusk", dusk, smooth_steps},
                                           {"ink", ink, smooth_steps}}};

// The cosines of AMD's Mandelbrot sample, which truncated its levels.
Colour classic_at(double place) {
  constexpr double turn = 2 * std::numbers::pi;
  const auto level = [](double angle) {
    return std::max(127.5 * (1 + std::cos(angle)) - 0.5, 0.0);
  };
  return {level(turn * place), level(turn * (2 * place + 1.0 / 3)),
          level(turn * (place - 1.0 / 3))};
}

// The weights of the stop before, the two that `t` is between, and the one after. A kink in the
// gradient would show as a band.
std::array<double, 4> catmull_rom(double t) {
  return {t * (t * (2 - t) - 1) / 2, (t * t * (3 * t - 5) + 2) / 2, t * (t * (4 - 3 * t) + 1) / 2,
          t * t * (t - 1) / 2};
}

// The weights with which Kalles Fraktaler blends its colours. They cannot overshoot at a hard edge.
std::array<double, 4> half_cosine(double t) {
  const double eased = (1 - std::cos(std::numbers::pi * t)) / 2;
  return {0, 1 - eased, eased, 0};
}

}  // namespace

Colour Palette::at(double place) const {
  place -= std::floor(place);
  if (stops.empty()) return classic_at(place);
  const double position = place * static_cast<double>(stops.size());
  const auto stop = static_cast<std::size_t>(position);
  const double t = position - static_cast<double>(stop);
  const std::array weights = name.empty() ? half_cosine(t) : catmull_rom(t);
  Colour colour{};
  for (std::size_t channel = 0; channel < 3; ++channel) {
    for (std::size_t near = 0; near < weights.size(); ++near) {
      const std::uint32_t packed = stops[(stop + stops.size() + near - 1) % stops.size()];
      colour[channel] += weights[near] * ((packed >> (16 - 8 * channel)) & 0xffU);
    }
    colour[channel] = std::clamp(colour[channel], 0.0, 255.0);
  }
  return colour;
}

float Palette::comfortable_cycles() const {
  // Levels that the channels go through in a cycle. Much more, and crowded detail looks like noise.
  constexpr double comfortable_levels = 4800;
  constexpr double steps_per_cycle = 1024;
  double levels = 0;
  for (std::size_t stop = 0; stop < stops.size(); ++stop) {
    for (const unsigned shift : {0U, 8U, 16U}) {
      const auto level = [&](std::size_t at) {
        return (stops[at % stops.size()] >> shift) & 0xffU;
      };
      levels += std::abs(1.0 * level(stop) - level(stop + 1));
    }
  }
  const double cycles = comfortable_levels / std::max(levels, comfortable_levels);
  return static_cast<float>(std::ceil(cycles * steps_per_cycle) / steps_per_cycle);
}

PaletteTables::PaletteTables(const Palette& palette)
    : packed(palette_size), light(4 * palette_size), encoding(palette_size) {
  for (std::size_t entry = 0; entry < palette_size; ++entry) {
    const Colour colour = palette.at(static_cast<double>(entry) / palette_size);
    for (std::size_t channel = 0; channel < colour.size(); ++channel) {
      packed[entry] |= static_cast<std::uint32_t>(std::lround(colour[channel])) << (8 * channel);
      light[4 * entry + channel] = static_cast<float>(light_of(colour[channel]));
    }
    const double root = static_cast<double>(entry) / (palette_size - 1);
    encoding[entry] = static_cast<std::uint8_t>(std::lround(level_of(root * root)));
  }
}

ColourArguments::ColourArguments(const ResolvedScene& scene)
    : logarithmic(scene.colour_scale.logarithmic ? 1 : 0),
      start(static_cast<cl_uint>(scene.colour_scale.start)),
      period(static_cast<cl_uint>(scene.colour_scale.period)) {
  const ColourScale& scale = scene.colour_scale;
  fine_scale = {{static_cast<float>(scale.start - start), static_cast<float>(scale.period - period),
                 scale.cycles, 0}};
  const double angle = std::remainder(scene.light_angle, 360) * std::numbers::pi / 180;
  shading = {
      {has_filaments(scene.shading) ? filament_width : 0,
       has_slopes(scene.shading) ? slope_reach_in_widths * static_cast<float>(scene.view.width) : 0,
       static_cast<float>(std::cos(angle)), static_cast<float>(-std::sin(angle))}};
}

Palette find_palette(const std::string& name, std::span<const std::uint32_t> own_colours) {
  if (!own_colours.empty()) return {"", own_colours, smooth_steps};
  for (const Palette& palette : palettes) {
    if (palette.name == name) return palette;
  }
  throw InputError(fmt::format("there is no palette {}; use one of {}", quote(name),
                               fmt::join(palette_names(), ", ")));
}

bool is_classic(const Scene& scene) {
  return scene.colours.empty() && scene.palette == Scene{}.palette;
}

std::optional<ColourScale> default_colour_scale(const Scene& scene) {
  return is_classic(scene) && resolves(Precision::float64, Geometry(scene.view, scene.antialias))
             ? Scene{}.colour_scale
             : std::nullopt;
}

double light_of(double level) {
  const double value = level / 255;
  return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

double level_of(double light) {
  return 255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055);
}

}  // namespace clproof::mandelbrot

std::vector<std::string> clproof::palette_names() {
  return transformed(mandelbrot::palettes, [](const auto& each) { return std::string(each.name); });
}
