#include "mandelbrot/rendering/preview.hpp"

#include "mandelbrot/rendering/limits.hpp"
#include "mandelbrot/rendering/palettes.hpp"

#include <algorithm>
#include <cmath>

namespace clproof::mandelbrot {
namespace {

constexpr double preview_side = 96;

// Whether a higher iteration limit would change at most `few` samples. Those that escaped late tell
// how many are still to come, but only if more than a few have escaped early.
bool is_enough(const Preview& preview, std::uint32_t max_iterations, std::uint32_t late_from,
               std::size_t few) {
  if (preview.undecided <= few) return true;
  std::size_t early = 0;
  std::size_t late = 0;
  for (const std::uint32_t count : preview.counts) {
    if (count < max_iterations) ++(count < late_from ? early : late);
  }
  return early > few && late <= few;
}

}  // namespace

ResolvedScene preview_scene(const ResolvedScene& scene) {
  View view = scene.view;
  const double scale = std::min(1.0, preview_side / std::max(view.width, view.height));
  for (std::uint32_t* side : {&view.width, &view.height}) {
    *side = static_cast<std::uint32_t>(std::ceil(*side * scale));
  }
  return {view, scene.max_iterations, scene.precision, scene.fma, scene.brute_force};
}

std::uint32_t choose_max_iterations(
    const std::function<Preview(std::uint32_t max_iterations)>& preview_at) {
  std::uint32_t max_iterations = default_max_iterations;
  for (; max_iterations < max_auto_iterations; max_iterations *= 4) {
    const Preview preview = preview_at(max_iterations);
    if (is_enough(preview, max_iterations, max_iterations / 4, preview.counts.size() / 500)) break;
  }
  return max_iterations;
}

ColourScale choose_colour_scale(const ResolvedScene& scene, const Preview& preview) {
  std::vector<std::uint32_t> counts = preview.counts;
  std::erase(counts, scene.max_iterations);
  if (counts.empty()) return {};
  std::sort(counts.begin(), counts.end());
  const double start = counts[counts.size() / 100];
  // The first cycle spans most of the picture; later ones slow down as the detail crowds.
  const double period = std::max(counts[counts.size() * 4 / 5] - start, 24.0);
  return {true, start, period, scene.colours.empty() ? 1 : palette_of(scene).comfortable_cycles()};
}

bool needs_more_iterations(const Preview& preview, std::uint32_t max_iterations) {
  return !is_enough(preview, max_iterations, max_iterations / 2, preview.counts.size() / 25);
}

}  // namespace clproof::mandelbrot
