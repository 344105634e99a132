#pragma once

#include "mandelbrot/rendering/resolved_scene.hpp"

#include <cstdint>
#include <functional>
#include <vector>

namespace clproof::mandelbrot {

/// What a small rendering of a scene shows.
struct Preview {
  std::vector<std::uint32_t> counts;
  std::uint64_t undecided = 0;
};

/// The small scene to render for a preview. It is the same whatever the colours.
ResolvedScene preview_scene(const ResolvedScene& scene);

/// The lowest of a series of iteration limits past which hardly a pixel would change.
std::uint32_t choose_max_iterations(
    const std::function<Preview(std::uint32_t max_iterations)>& preview_at);

/// A colour scale that spreads the scene's palette over the counts of its preview.
ColourScale choose_colour_scale(const ResolvedScene& scene, const Preview& preview);

/// Whether a higher iteration limit would colour so much more that anyone would notice.
bool needs_more_iterations(const Preview& preview, std::uint32_t max_iterations);

}  // namespace clproof::mandelbrot
