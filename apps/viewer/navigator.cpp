#include "navigator.hpp"

#include "mandelbrot/decimal.hpp"
#include "mandelbrot/geometry.hpp"
#include "mandelbrot/limits.hpp"
#include "mandelbrot/palettes.hpp"

#include <algorithm>

namespace clproof {

void Navigator::move_to(const View& view) {
  Scene scene = scene_;
  scene.view = view;
  validate(scene);
  scene_ = scene;
}

void Navigator::pan(Pixel by) {
  const Geometry geometry(scene_.view);
  const Pixel centre = middle() - by;
  move_to(moved(scene_.view, geometry.point(centre.real(), centre.imag()),
                geometry.step * geometry.columns));
}

void Navigator::zoom(double factor, Pixel fixed) {
  const Geometry geometry(scene_.view);
  const Pixel centre = fixed + (middle() - fixed) / factor;
  move_to(moved(scene_.view, geometry.point(centre.real(), centre.imag()),
                geometry.step * geometry.columns / mpq_class(factor)));
}

void Navigator::resize(std::uint32_t width, std::uint32_t height) {
  View view = scene_.view;
  if (width != view.width) view.size = to_decimal(Geometry(view).step * width, 9);
  view.width = width;
  view.height = height;
  move_to(view);
}

void Navigator::set_cap(std::uint64_t cap) {
  Scene scene = scene_;
  scene.max_iterations = static_cast<std::uint32_t>(std::clamp<std::uint64_t>(cap, 1, UINT32_MAX));
  validate(scene);
  scene_ = scene;
}

void Navigator::next_palette() {
  const std::vector<std::string> names = palette_names();
  const auto place = std::find(names.begin(), names.end(), scene_.palette) - names.begin();
  scene_.palette = names[(place + 1) % names.size()];
  scene_.colour_scale =
      scene_.palette == start_.palette ? start_.colour_scale : usual_scale_of(scene_.palette);
}

void Navigator::reset() {
  const View now = scene_.view;
  scene_ = start_;
  scene_.view.width = now.width;
  scene_.view.height = now.height;
}

}  // namespace clproof
