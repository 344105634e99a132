#include "mandelbrot.hpp"

#include <clproof/error.hpp>
#include "engines.hpp"
#include "mandelbrot/locations/location.hpp"
#include "mandelbrot/rendering/limits.hpp"
#include "mandelbrot/rendering/palettes.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

namespace nb = nanobind;

namespace clproof {
namespace {

Scene draw(Renderer& renderer, const Scene& scene, const NumpyArray<std::uint32_t>& counts,
           const NumpyArray<std::uint8_t>& rgb, const std::optional<NumpyArray<float>>& distances) {
  Scene resolved;
  interruptibly(true, [&](const Control& control) {
    resolved = renderer.resolve(scene, control);
    const std::size_t pixels = std::size_t{scene.view.width} * scene.view.height;
    if (rgb.size() != 3 * pixels || counts.size() != pixels * scene.antialias * scene.antialias ||
        (distances && distances->size() != counts.size())) {
      throw InputError("the arrays do not fit the picture");
    }
    std::uint32_t* next_count = counts.data();
    std::uint8_t* next_level = rgb.data();
    float* next_distance = span_of(distances).data();
    const auto keep = [&](const Band& band) {
      next_count = std::copy(band.counts.begin(), band.counts.end(), next_count);
      next_level = std::copy(band.rgb.begin(), band.rgb.end(), next_level);
      next_distance = std::transform(band.exterior.begin(), band.exterior.end(), next_distance,
                                     std::mem_fn(&Exterior::distance));
    };
    renderer.render(resolved, keep, {.exterior = distances.has_value()}, control);
  });
  return resolved;
}

Scene scene_of(const std::string& x, const std::string& y, const std::string& size,
               std::uint32_t width, std::uint32_t height, double rotation,
               std::optional<std::uint32_t> cap, std::string_view precision,
               std::optional<bool> fma, std::uint32_t antialias, const std::string& palette,
               std::string_view shading) {
  Scene scene{
      .view =
          {.x = x, .y = y, .size = size, .width = width, .height = height, .rotation = rotation},
      .max_iterations = cap,
      .fma = fma,
      .antialias = antialias};
  choose_palette(scene, palette);
  scene.shading = shading_named(shading);
  scene.precision = precision_named(precision);
  validate(scene);
  scene.colour_scale = usual_scale_of(scene);
  return scene;
}

}  // namespace

void define_mandelbrot(nb::module_& module) {
  nb::class_<Renderer>(module, "Renderer")
      .def_static("on", immortal<Renderer>, nb::rv_policy::reference)
      .def("draw", draw, nb::arg(), nb::arg().noconvert(), nb::arg().noconvert(),
           nb::arg().noconvert().none());
  nb::class_<Scene>(module, "Scene")
      .def_static("of", scene_of, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
                  nb::arg().none(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), nb::arg())
      .def_ro("max_iterations", &Scene::max_iterations)
      .def_prop_ro("uses_fp64", [](const Scene& scene) { return uses_fp64(scene); })
      .def_prop_ro("is_resolved",
                   [](const Scene& scene) {
                     return resolves(precision_for(scene), Geometry(scene.view, scene.antialias));
                   })
      .def_prop_ro("precision", [](const Scene& scene) { return name_of(scene.precision); });
}

}  // namespace clproof
