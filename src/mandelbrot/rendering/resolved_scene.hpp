#pragma once

#include <clproof/mandelbrot.hpp>
#include "mandelbrot/rendering/geometry.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace clproof::mandelbrot {

inline constexpr std::uint32_t default_max_iterations = 1024;

/// A `Scene` with every automatic setting chosen. Its precision is never `automatic`.
struct ResolvedScene {
  View view{};
  std::uint32_t max_iterations = default_max_iterations;
  Precision precision = Precision::float32;
  bool fma = true;
  bool brute_force = false;
  std::uint32_t antialias = 1;
  std::string palette = Scene{}.palette;
  ColourScale colour_scale{};
  std::vector<std::uint32_t> colours{};
  Shading shading = Shading::none;
  double light_angle = Scene{}.light_angle;

  Geometry geometry() const { return Geometry(view, antialias); }

  /// The request that resolves to exactly this.
  Scene as_scene() const {
    return {view,    max_iterations, precision, fma,     brute_force, antialias,
            palette, colour_scale,   colours,   shading, light_angle};
  }

  bool operator==(const ResolvedScene&) const = default;
};

}  // namespace clproof::mandelbrot
