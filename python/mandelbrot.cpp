#include "mandelbrot.hpp"

#include <clproof/error.hpp>
#include "engines.hpp"
#include "mandelbrot/locations/location.hpp"
#include "mandelbrot/locations/scene_settings.hpp"
#include "mandelbrot/rendering/palettes.hpp"
#include "mandelbrot/rendering/scene.hpp"
#include "observer.hpp"

#include <fmt/core.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

namespace nb = nanobind;

namespace clproof {
namespace {

// Runs `action`, and puts the name of a Python keyword before the message of its InputError.
void for_keyword(std::string_view keyword, const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", keyword, error.what()));
  }
}

// Each keyword is checked as it is set, so that an error names the right one.
template <class Member, class Value>
void set_keyword(Scene& scene, std::string_view keyword, Member& member, const Value& value) {
  member = value;
  for_keyword(keyword, [&] { mandelbrot::validate(scene); });
}

View view_of(const std::string& x, const std::string& y, const std::string& size,
             std::uint32_t width, std::uint32_t height, double rotation) {
  Scene scene;
  set_keyword(scene, "x", scene.view.x, x);
  set_keyword(scene, "y", scene.view.y, y);
  set_keyword(scene, "size", scene.view.size, size);
  set_keyword(scene, "width", scene.view.width, width);
  set_keyword(scene, "height", scene.view.height, height);
  set_keyword(scene, "rotate", scene.view.rotation, rotation);
  return scene.view;
}

Scene scene_of(const View& view, std::optional<std::uint32_t> max_iterations,
               std::string_view precision, std::optional<bool> fma, std::uint32_t antialias,
               const std::string& palette, std::string_view shading) {
  Scene scene{.view = view, .fma = fma};
  for_keyword("precision", [&] { scene.precision = mandelbrot::precision_named(precision); });
  for_keyword("shading", [&] { scene.shading = mandelbrot::shading_named(shading); });
  for_keyword("palette", [&] {
    mandelbrot::choose_palette(scene, palette);
    mandelbrot::validate(scene);
  });
  set_keyword(scene, "antialias", scene.antialias, antialias);
  set_keyword(scene, "max_iterations", scene.max_iterations, max_iterations);
  scene.colour_scale = mandelbrot::default_colour_scale(scene);
  return scene;
}

Scene draw(Renderer& renderer, const Scene& scene, const NumpyArray<std::uint32_t>& counts,
           const NumpyArray<std::uint8_t>& rgb, const std::optional<NumpyArray<float>>& distances,
           nb::handle progress) {
  const std::size_t pixels = std::size_t{scene.view.width} * scene.view.height;
  if (rgb.size() != 3 * pixels || counts.size() != pixels * scene.antialias * scene.antialias ||
      (distances && distances->size() != counts.size())) {
    throw InputError("the arrays do not fit the picture");
  }
  Scene resolved;
  const auto render = [&](const Observer& observer) {
    resolved = renderer.resolve(scene, {observer.stop});
    std::uint32_t* next_count = counts.data();
    std::uint8_t* next_level = rgb.data();
    float* next_distance = span_of(distances).data();
    const auto keep = [&](const Band& band) {
      next_count = std::copy(band.counts.begin(), band.counts.end(), next_count);
      next_level = std::copy(band.rgb.begin(), band.rgb.end(), next_level);
      next_distance = std::transform(band.exterior.begin(), band.exterior.end(), next_distance,
                                     std::mem_fn(&Exterior::distance));
      const std::uint32_t rows = band.first_row + band.rows;
      observer.on_progress({"Rendering", 1.0 * rows / scene.view.height,
                            fmt::format("{} of {} rows", rows, scene.view.height)});
    };
    renderer.render(resolved, keep, {.exterior = distances.has_value()}, {observer.stop});
  };
  run_whole(progress, render);
  return resolved;
}

// Gives the x, y and size of the minibrot's view, its period, and an iteration limit that suits it.
nb::object minibrot_in(const View& view) {
  std::optional<Minibrot> found;
  interruptibly(true, [&](const Control& control) { found = find_minibrot(view, control); });
  if (!found) return nb::none();
  return nb::make_tuple(found->view.x, found->view.y, found->view.size, found->period,
                        std::max(mandelbrot::default_max_iterations,
                                 mandelbrot::iterations_for_minibrot(found->period)));
}

}  // namespace

void define_mandelbrot(nb::module_& module) {
  nb::class_<View>(module, "View").def_static("of", view_of);
  nb::class_<Scene>(module, "Scene")
      .def_static("of", scene_of, nb::arg(), nb::arg().none(), nb::arg(), nb::arg().none(),
                  nb::arg(), nb::arg(), nb::arg())
      .def_ro("max_iterations", &Scene::max_iterations)
      .def_prop_ro("uses_fp64", [](const Scene& scene) { return mandelbrot::uses_fp64(scene); })
      .def_prop_ro("is_precise_enough", mandelbrot::is_precise_enough)
      .def_prop_ro("precision",
                   [](const Scene& scene) { return mandelbrot::name_of(scene.precision); });
  nb::class_<Renderer>(module, "Renderer")
      .def_static("on", immortal<Renderer>, nb::rv_policy::reference)
      .def("draw", draw, nb::arg(), nb::arg().noconvert(), nb::arg().noconvert(),
           nb::arg().noconvert().none(), nb::arg().none());
  module.def("find_minibrot", minibrot_in);
}

}  // namespace clproof
