#pragma once

#include <clproof/mandelbrot.hpp>
#include <clproof/queue.hpp>
#include "mandelbrot/rendering/iterator.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace clproof {

// Constants of shading, which docs/mandelbrot/colour.md explains. Lengths are in pixels.
inline constexpr float filament_width = 0.125F;
inline constexpr float filament_light = 0.125F;
inline constexpr float slope_onset = 0.5F;
inline constexpr float slope_reach_in_widths = 0.125F;
inline constexpr float shadow_depth = 0.625F;
inline constexpr float gleam_height = 0.1875F;

// Two arguments of the kernel `colour`, for a resolved scene.
cl_float4 fine_scale_argument(const Scene& scene);
cl_float4 shading_argument(const Scene& scene);

/// Launches the kernel `colour`, and keeps its palette on the device.
class Colourer {
 public:
  Colourer(Queue queue, const Program& program);

  /// The scene must be resolved. `samples` has the details that its palette takes.
  Event colour(const Scene& scene, const SampleRows& samples, const Buffer<cl_uchar>& rgb);

 private:
  Queue queue_;
  Kernel kernel_;
  std::pair<std::string, std::vector<std::uint32_t>> uploaded_;
  Buffer<cl_uint> palette_;
  Buffer<cl_float> light_;
  Buffer<cl_uchar> encoding_;
};

}  // namespace clproof
