#include "auto_settings.hpp"

#include "mandelbrot/rendering/limits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace clproof {
namespace {

// Whether a colour scale still suits a view for which `fresh` was chosen.
bool still_suits(const ColourScale& old, const ColourScale& fresh) {
  const double period = fresh.period;
  return old.logarithmic == fresh.logarithmic && old.period < 2 * period &&
         2.0 * old.period > period &&
         std::abs(static_cast<double>(old.start) - fresh.start) < period / 2;
}

std::size_t hash_of(const Scene& scene) {
  const View& view = scene.view;
  return std::hash<std::string>()(fmt::format("{} {} {} {} {} {}", view.x, view.y, view.size,
                                              view.width, view.height, *scene.max_iterations));
}

}  // namespace

Scene without_colours(const Scene& scene) {
  return {scene.view, scene.max_iterations, scene.precision,
          scene.fma,  scene.brute_force,    scene.antialias};
}

std::uint32_t Stylist::cap_for(Renderer& renderer, const Wish& wish, const Control& control) {
  const Wish plain{without_colours(wish.scene), wish.least_cap, wish.spare_cap};
  if (plain == last_wish_) return last_cap_;
  Scene probe = plain.scene;
  // Shaded as the picture will be, so that they share a program.
  probe.shading = wish.scene.shading;
  const std::uint32_t most =
      all_have_fp64(renderer.devices()) ? largest_cap(probe) : largest_deep_cap;
  const std::uint32_t least = std::clamp(wish.least_cap, *Scene{}.max_iterations, most);
  // A shallow view has cusps that no cap fills, and should be quick.
  probe.max_iterations = least;
  if (!resolves(Precision::float32, Geometry(probe.view)) ||
      renderer.needs_higher_cap(probe, control))
    probe.max_iterations.reset();
  last_cap_ = std::max(least, *renderer.resolve(probe, control).max_iterations);
  if (last_cap_ >= highest_automatic_cap)
    last_cap_ = std::max(last_cap_, std::min(wish.spare_cap, most));
  last_wish_ = plain;
  return last_cap_;
}

Scene Stylist::resolve(Renderer& renderer, const Wish& wish, const Control& control) {
  Scene scene = wish.scene;
  if (!scene.max_iterations) scene.max_iterations = cap_for(renderer, wish, control);
  scene = renderer.resolve(scene, control);
  if (wish.scene.colour_scale) return scene;
  const ColourScale fresh = *scene.colour_scale;
  const bool keep = last_scale_ && still_suits(*last_scale_, fresh);
  last_scale_ = scales_.try_emplace(hash_of(scene), keep ? *last_scale_ : fresh).first->second;
  scene.colour_scale = last_scale_;
  scene.colour_scale->cycles = fresh.cycles;
  return scene;
}

}  // namespace clproof
