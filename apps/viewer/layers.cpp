#include "layers.hpp"

#include <algorithm>

namespace clproof::viewer {
namespace {

constexpr std::uint32_t unknown_colour = 0x202226;
constexpr std::size_t max_layers = 4;

bool has_same_look(const ResolvedScene& a, const ResolvedScene& b) {
  return a.palette == b.palette && a.colour_scale == b.colour_scale && a.shading == b.shading &&
         a.max_iterations == b.max_iterations;
}

// For each of `count` pixels from `first`, the nearest of a layer's `size`, or -1.
std::vector<std::int32_t> nearest(double first, double scale, std::size_t count,
                                  std::uint32_t size) {
  std::vector<std::int32_t> indices(count);
  for (std::size_t index = 0; index < count; ++index) {
    const double place = first + scale * static_cast<double>(index) + 0.5;
    indices[index] = place >= 0 && place < size ? static_cast<std::int32_t>(place) : -1;
  }
  return indices;
}

// Views of one window differ only by a shift and a scale.
void draw_layer(const Layer& layer, const Geometry& screen, const Canvas& canvas) {
  const double scale = std::exp2(log2_of(screen.step / layer.geometry.step));
  const auto corner = layer.geometry.position(layer.geometry.offset_of(screen.point(0, 0)));
  const auto columns = nearest(corner.real(), scale, canvas.width, layer.scene.view.width);
  const auto rows = nearest(corner.imag(), scale, canvas.height, layer.rows);
  const auto first = std::find_if(columns.begin(), columns.end(), [](auto at) { return at >= 0; });
  const auto last = std::find(first, columns.end(), -1);
  for (std::size_t row = 0; row < canvas.height; ++row) {
    if (rows[row] < 0) continue;
    const std::uint32_t* source = &layer.pixels[std::size_t{layer.scene.view.width} * rows[row]];
    std::transform(first, last, canvas.pixels + row * canvas.stride + (first - columns.begin()),
                   [&](std::int32_t column) { return source[column]; });
  }
}

}  // namespace

Layer::Layer(const ResolvedScene& resolved)
    : scene(resolved),
      geometry(resolved.view),
      pixels(std::size_t{resolved.view.width} * resolved.view.height),
      counts(pixels.size()) {}

void Layer::add(const Band& band, std::span<const std::uint8_t> rgb) {
  const std::size_t width = scene.view.width;
  const std::size_t side = scene.antialias;
  std::size_t pixel = band.first_row * width;
  for (std::size_t row = 0, at = 0; row < band.rows; ++row) {
    const std::uint32_t* samples = &band.counts[(row * side + side / 2) * width * side + side / 2];
    for (std::size_t column = 0; column < width; ++column, ++pixel, at += 3) {
      pixels[pixel] = rgb[at] << 16U | rgb[at + 1] << 8U | rgb[at + 2];
      counts[pixel] = samples[column * side];
    }
  }
  rows = band.first_row + band.rows;
}

void Layers::add(std::shared_ptr<const Layer> layer) {
  // A layer that was cancelled part of the way is of little use, and would crowd out a whole one.
  std::erase_if(layers_, [](const auto& old) { return !old->is_complete(); });
  layers_.push_back(std::move(layer));
}

const Layer* Layers::showing(const View& view, std::uint32_t row) const {
  const Layer* newest = layers_.empty() ? nullptr : layers_.back().get();
  return newest != nullptr && newest->scene.view == view && row < newest->rows ? newest : nullptr;
}

void Layers::drop_stale() {
  const auto complete = std::find_if(layers_.rbegin(), layers_.rend(),
                                     [](const auto& layer) { return layer->is_complete(); });
  if (complete == layers_.rend()) return;
  const Layer* newest = complete->get();
  const auto older = complete.base() - 1;
  layers_.erase(std::remove_if(layers_.begin(), older,
                               [&](const auto& layer) {
                                 return !has_same_look(layer->scene, newest->scene) ||
                                        layer->geometry.step >= newest->geometry.step;
                               }),
                older);
  if (layers_.size() > max_layers) layers_.erase(layers_.begin() + 1);
}

void Layers::draw(const View& view, const Canvas& canvas) {
  drop_stale();
  for (std::size_t row = 0; row < canvas.height; ++row) {
    std::fill_n(canvas.pixels + row * canvas.stride, canvas.width, unknown_colour);
  }
  const Geometry screen(view);
  for (auto layer = layers_.begin(); layer != layers_.end(); ++layer) {
    if ((*layer)->scene.view == view && (*layer)->is_complete()) {
      layers_.erase(layers_.begin(), layer);
      break;
    }
  }
  auto ordered = layers_;
  // Detail finer than the screen's is of no use, so among such layers the newest goes on top.
  std::stable_sort(ordered.begin(), ordered.end(), [&](const auto& a, const auto& b) {
    return std::max(a->geometry.step, screen.step) > std::max(b->geometry.step, screen.step);
  });
  for (const auto& layer : ordered) draw_layer(*layer, screen, canvas);
}

}  // namespace clproof::viewer
