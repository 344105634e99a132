#pragma once

#include <clproof/mandelbrot.hpp>
#include "mandelbrot/geometry.hpp"

#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

namespace clproof {

/// A picture that one thread fills from the top while another shows it.
struct Layer {
  explicit Layer(const Scene& resolved);

  void add(const Band& band);
  bool is_complete() const { return rows == scene.view.height; }

  Scene scene;
  Geometry geometry;
  /// 0xRRGGBB.
  std::vector<std::uint32_t> pixels;
  std::atomic<std::uint32_t> rows = 0;
};

/// A window's pixels, as 0xRRGGBB.
struct Canvas {
  std::uint32_t* pixels;
  std::size_t stride;
  std::size_t width;
  std::size_t height;
};

/// The pictures that are worth showing until the one that was asked for is there.
class Layers {
 public:
  void add(std::shared_ptr<const Layer> layer);

  /// Draws each where it belongs in `view`, the finer over the coarser.
  void draw(const View& view, const Canvas& canvas);

 private:
  void drop_stale();

  /// Oldest first.
  std::vector<std::shared_ptr<const Layer>> layers_;
};

}  // namespace clproof
