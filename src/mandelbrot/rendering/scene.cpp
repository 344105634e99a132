#include "mandelbrot/rendering/scene.hpp"

#include <clproof/error.hpp>
#include "core/base/text.hpp"
#include "mandelbrot/rendering/palettes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace clproof::mandelbrot {
namespace {

constexpr std::array<std::string_view, 5> precision_names{"auto", "float", "double", "deep",
                                                          "deep-float"};
constexpr std::array<std::string_view, 4> shading_names{"none", "distance", "slope", "both"};

template <class... Arguments>
void require(bool condition, fmt::format_string<Arguments...> message, Arguments&&... arguments) {
  if (!condition) throw InputError(fmt::format(message, std::forward<Arguments>(arguments)...));
}

void validate_view(const View& view) {
  require(std::min(view.width, view.height) >= 1 && std::max(view.width, view.height) <= max_side,
          "a picture of {} x {} is not possible; each side must be from 1 to {} pixels", view.width,
          view.height, max_side);
  const mpq_class largest = parse_decimal(max_coordinate, "");
  const mpq_class size = parse_decimal(view.size, "the view's size");
  require(size >= parse_decimal(min_view_size, "") && size <= largest,
          "the view's size is {}, but must be from {} to {}", quote(view.size), min_view_size,
          max_coordinate);
  require(abs(parse_decimal(view.x, "the centre's x")) <= largest &&
              abs(parse_decimal(view.y, "the centre's y")) <= largest,
          "the centre must be within {} of 0", max_coordinate);
  require(std::isfinite(view.rotation) && std::isfinite(view.stretch_angle),
          "the view's angles must be finite");
  require(view.stretch >= 1 / max_stretch && view.stretch <= max_stretch,
          "the view is stretched by {}, but the limit is {}", view.stretch, max_stretch);
}

void validate_colours(const Scene& scene) {
  const ColourScale scale = scene.colour_scale.value_or(ColourScale{});
  require(scale.start >= 0 && scale.start < 0x1p32,
          "a colour scale's start must be from 0 to under 2^32");
  require(scale.period >= 1 && scale.period < 0x1p32,
          "a colour scale's period must be from 1 to under 2^32");
  require(scale.cycles > 0 && scale.cycles <= 1,
          "a colour scale's cycles must be above 0, and at most 1");
  require(scale.logarithmic ||
              scale == ColourScale{false, std::floor(scale.start), std::floor(scale.period)},
          "only a logarithmic colour scale takes fractions or cycles");
  require(scene.colours.size() <= max_colours, "a palette has {} colours, and the limit is {}",
          scene.colours.size(), max_colours);
  require(std::isfinite(scene.light_angle), "the light's angle must be finite");
  palette_of(scene);
}

}  // namespace

void validate(const Scene& scene) {
  validate_view(scene.view);
  require(scene.antialias >= 1 && scene.antialias <= max_antialias,
          "antialias is {}, but must be from 1 to {}", scene.antialias, max_antialias);
  require(
      std::uint64_t{scene.view.width} * scene.antialias * scene.antialias <= max_samples_per_row,
      "width x antialias x antialias passes the limit of {}; lower one of them",
      max_samples_per_row);
  require(scene.max_iterations != 0U, "the iteration limit must be at least 1");
  require(scene.max_iterations <= max_deep_iterations || !is_deep(precision_for(scene)),
          "the iteration limit of a deep view must be at most {}", max_deep_iterations);
  validate_colours(scene);
}

bool all_have_fp64(const std::vector<Device>& devices) {
  return std::ranges::all_of(devices, [](const Device& device) { return device.info().fp64; });
}

std::uint32_t iteration_ceiling(const Scene& scene) {
  return is_deep(precision_for(scene)) ? max_deep_iterations : UINT32_MAX;
}

bool resolves(Precision precision, const Geometry& geometry) {
  if (is_deep(precision)) return true;
  // Each step of an orbit rounds at the scale of z, about 1, and acts like a shift of c. Floats
  // must keep that under 1/1000 of a sample; doubles, whose successor costs more, under 1/100.
  const double log2_min_spacing = precision == Precision::float32 ? -14 : -46;
  const double log2_scale = std::max({0.0, log2_of(geometry.centre.x), log2_of(geometry.centre.y)});
  return geometry.log2_spacing() >= log2_min_spacing + log2_scale;
}

Precision precision_for(const Scene& scene, bool fp64) {
  if (scene.precision != Precision::automatic) return scene.precision;
  const Geometry geometry(scene.view, scene.antialias);
  if (resolves(Precision::float32, geometry)) return Precision::float32;
  if (!fp64) return Precision::deep_float32;
  return resolves(Precision::float64, geometry) ? Precision::float64 : Precision::deep;
}

bool is_precise_enough(const Scene& scene) {
  return resolves(precision_for(scene), Geometry(scene.view, scene.antialias));
}

ResolvedScene with_defaults(const Scene& scene, bool fp64) {
  const Precision precision = precision_for(scene, fp64);
  return {scene.view,        scene.max_iterations.value_or(default_max_iterations),
          precision,         scene.fma.value_or(true),
          scene.brute_force, scene.antialias,
          scene.palette,     scene.colour_scale.value_or(ColourScale{}),
          scene.colours,     scene.shading,
          scene.light_angle};
}

std::string_view name_of(Precision precision) {
  return precision_names.at(static_cast<std::size_t>(precision));
}

Precision precision_named(std::string_view name) {
  if (const auto found = enum_named<Precision>(precision_names, name)) return *found;
  throw InputError(quote(name) + " is not auto, float, double, deep or deep-float");
}

std::string_view name_of(Shading shading) {
  return shading_names.at(static_cast<std::size_t>(shading));
}

Shading shading_named(std::string_view name) {
  if (const auto found = enum_named<Shading>(shading_names, name)) return *found;
  throw InputError(quote(name) + " is not none, distance, slope or both");
}

}  // namespace clproof::mandelbrot
