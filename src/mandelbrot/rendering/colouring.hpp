#pragma once

#include <clproof/queue.hpp>
#include "mandelbrot/rendering/iterator.hpp"
#include "mandelbrot/rendering/scene.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace clproof::mandelbrot {

// Constants of shading, which docs/mandelbrot/colour.md explains. Lengths are in pixels.
inline constexpr float filament_width = 0.125F;
inline constexpr float filament_light = 0.125F;
inline constexpr float slope_onset = 0.5F;
inline constexpr float slope_reach_in_widths = 0.125F;
inline constexpr float shadow_depth = 0.625F;
inline constexpr float highlight_strength = 0.1875F;

/// A scene's colour scale and shading, as the kernel `colour` takes them.
struct ColourArguments {
  explicit ColourArguments(const ResolvedScene& scene);

  cl_uint logarithmic;
  /// The whole parts. A float could not hold a large count together with its fraction.
  cl_uint start;
  cl_uint period;
  /// The fractions of those two, and the cycles.
  cl_float4 fine_scale{};
  cl_float4 shading{};
};

/// Launches the kernel `colour`, and keeps its palette on the device.
class Colourer {
 public:
  Colourer(Queue queue, const Program& program);

  /// `samples.details` must be those that the scene's palette takes.
  Event colour(const ResolvedScene& scene, const SampleRows& samples, const Buffer<cl_uchar>& rgb);

 private:
  Queue queue_;
  Kernel kernel_;
  std::pair<std::string, std::vector<std::uint32_t>> uploaded_;
  Buffer<cl_uint> palette_;
  Buffer<cl_float> light_;
  Buffer<cl_uchar> encoding_;
};

}  // namespace clproof::mandelbrot
