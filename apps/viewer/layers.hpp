#pragma once

#include "navigator.hpp"

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace clproof::viewer {

/// A picture that one thread fills from the top while another shows it.
struct Layer {
  explicit Layer(const ResolvedScene& resolved);

  /// `rgb` is the band's own colours, or new ones from recolouring it.
  void add(const Band& band, std::span<const std::uint8_t> rgb);
  bool is_complete() const { return rows == scene.view.height; }

  ResolvedScene scene;
  Geometry geometry;
  /// Colours as 0xRRGGBB.
  std::vector<std::uint32_t> pixels;
  /// The count of each pixel's middle sample.
  std::vector<std::uint32_t> counts;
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

  /// Draws each layer where it belongs in `view`, the finer over the coarser.
  void draw(const View& view, const Canvas& canvas);

  /// The newest layer, if it is of just this view and has got as far as this row.
  const Layer* showing(const View& view, std::uint32_t row) const;

 private:
  void drop_stale();

  /// The oldest is first.
  std::vector<std::shared_ptr<const Layer>> layers_;
};

}  // namespace clproof::viewer
