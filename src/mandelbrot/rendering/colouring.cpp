#include "mandelbrot/rendering/colouring.hpp"

#include "core/runtime/quirks.hpp"
#include "mandelbrot/rendering/palettes.hpp"
#include "mandelbrot/rendering/scene.hpp"

#include <cmath>
#include <numbers>
#include <utility>

namespace clproof::mandelbrot {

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

Colourer::Colourer(Queue queue, const Program& program)
    : queue_(std::move(queue)), kernel_(program, "colour") {}

Event Colourer::colour(const ResolvedScene& scene, const SampleRows& samples,
                       const Buffer<cl_uchar>& rgb) {
  if (palette_.size() == 0 || uploaded_.first != scene.palette ||
      uploaded_.second != scene.colours) {
    const PaletteTables tables(palette_of(scene));
    palette_ = Buffer<cl_uint>(queue_.context(), tables.packed);
    light_ = Buffer<cl_float>(queue_.context(), tables.light);
    encoding_ = Buffer<cl_uchar>(queue_.context(), tables.encoding);
    uploaded_ = {scene.palette, scene.colours};
  }
  const ColourArguments look(scene);
  const Range range =
      quirks::rows_range(kernel_, scene.view.width, samples.count / scene.antialias, 128);
  return queue_.launch(kernel_, range, rgb, samples.counts, samples.details, scene.view.width,
                       scene.antialias, scene.max_iterations, look.logarithmic, look.start,
                       look.period, palette_, light_, encoding_, look.fine_scale, samples.exterior,
                       look.shading);
}

}  // namespace clproof::mandelbrot
