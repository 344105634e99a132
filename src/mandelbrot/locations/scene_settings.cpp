#include "mandelbrot/locations/scene_settings.hpp"

#include <clproof/error.hpp>
#include "mandelbrot/locations/location.hpp"
#include "mandelbrot/rendering/palettes.hpp"
#include "mandelbrot/rendering/scene.hpp"

#include <algorithm>

namespace clproof::mandelbrot {
namespace {

void resize(Location& location, const SceneSettings& settings) {
  View& view = location.scene.view;
  const View old = view;
  if (!settings.location.empty() && old.width > 0 && old.height > 0) {
    if (settings.height) view.width = in_proportion(old.width, *settings.height, old.height);
    if (settings.width) view.height = in_proportion(old.height, *settings.width, old.width);
  }
  view.width = settings.width.value_or(view.width);
  view.height = settings.height.value_or(view.height);
  location.fit_size();
}

void change_palette(Scene& scene, const std::string& palette, bool from_own_png) {
  const bool was_classic = is_classic(scene);
  const bool had_own_colours = !scene.colours.empty();
  choose_palette(scene, palette);
  // Another program's shading goes with its own colours.
  if (!from_own_png) scene.shading = Shading::none;
  const bool needs_new_cycles = had_own_colours || !scene.colours.empty();
  const float cycles = palette_of(scene).comfortable_cycles();
  if (was_classic && !is_classic(scene) && scene.colour_scale == ColourScale{}) {
    scene.colour_scale.reset();
  } else if (needs_new_cycles && scene.colour_scale && scene.colour_scale->logarithmic) {
    scene.colour_scale->cycles = cycles;
  }
}

void move_to_minibrot(RequestedScene& request, const Control& control) {
  Scene& scene = request.scene;
  const std::optional<Minibrot> found = find_minibrot(scene.view, control);
  if (!found) throw InputError("no minibrot was found in this view; move to where it has detail");
  scene.view = found->view;
  request.period = found->period;
  request.scale_is_stored = false;
  if (!request.user_set_scale) scene.colour_scale.reset();
  if (!request.user_set_iterations)
    scene.max_iterations =
        std::max(scene.max_iterations.value_or(0), iterations_for_minibrot(found->period));
}

}  // namespace

RequestedScene request_scene(const SceneSettings& settings, const Control& control) {
  Location location = settings.location.empty() ? Location{} : read_location(settings.location);
  const Scene stored = location.scene;
  resize(location, settings);
  RequestedScene request{.scene = location.scene,
                         .forced_precision = settings.precision.value_or(Precision::automatic),
                         .user_set_iterations = settings.sets_max_iterations,
                         .user_set_scale = settings.sets_colour_scale,
                         .scale_is_stored = location.is_own,
                         .unused_colours = location.unused_colours && !settings.palette};
  Scene& scene = request.scene;
  if (settings.palette) change_palette(scene, *settings.palette, location.is_own);
  for (const auto& change : settings.changes) change(scene);
  validate({.view = scene.view, .antialias = scene.antialias});
  if (settings.location.empty() && !request.user_set_scale)
    scene.colour_scale = default_colour_scale(scene);
  if (settings.find_minibrot) move_to_minibrot(request, control);
  // A PNG's precision suited its own view, and is kept only for that.
  const bool same = scene.view == stored.view && scene.antialias == stored.antialias;
  scene.precision = settings.precision.value_or(same ? scene.precision : Precision::automatic);
  request.iterations_lowered =
      !request.user_set_iterations && scene.max_iterations > iteration_ceiling(scene);
  if (request.iterations_lowered) scene.max_iterations = iteration_ceiling(scene);
  validate(scene);
  return request;
}

std::uint32_t in_proportion(std::uint32_t side, std::uint32_t other_now,
                            std::uint32_t other_before) {
  const double scaled = std::round(static_cast<double>(side) * other_now / other_before);
  return static_cast<std::uint32_t>(std::clamp<double>(scaled, 1, UINT32_MAX));
}

bool RequestedScene::let_colours_follow() {
  if (user_set_scale) return !scene.colour_scale;
  if (!scale_is_stored) scene.colour_scale.reset();
  return !scene.colour_scale || scene.colour_scale->logarithmic;
}

std::uint32_t iterations_for_minibrot(std::uint32_t period) {
  constexpr std::uint64_t periods = 300;
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(periods * period, max_deep_iterations));
}

}  // namespace clproof::mandelbrot
