#pragma once

#include <clproof/mandelbrot.hpp>

#include <complex>
#include <cstdint>

namespace clproof {

/// A place in the window, in pixels: the column and the row.
using Pixel = std::complex<double>;

/// The scene that the user is steering. A move past a limit throws InputError and changes nothing.
class Navigator {
 public:
  explicit Navigator(const Scene& start) : start_(start), scene_(start) {}

  const Scene& scene() const { return scene_; }
  Pixel middle() const { return {scene_.view.width / 2.0, scene_.view.height / 2.0}; }

  /// Moves the picture by so many pixels.
  void pan(Pixel by);
  /// Magnifies by `factor`, keeping the point at `fixed` in its place.
  void zoom(double factor, Pixel fixed);
  /// Keeps the centre and the scale.
  void resize(std::uint32_t width, std::uint32_t height);
  void set_cap(std::uint64_t cap);
  void next_palette();
  /// Back to the start, in the window's present size.
  void reset();

 private:
  void move_to(const View& view);

  Scene start_;
  Scene scene_;
};

}  // namespace clproof
