#include "mandelbrot/rendering/preview.hpp"

#include "mandelbrot/rendering/limits.hpp"
#include "mandelbrot/rendering/palettes.hpp"

#include <algorithm>
#include <cmath>

namespace clproof {
namespace {

constexpr double preview_side = 96;
constexpr std::uint32_t first_cap = 1024;

// Whether a higher cap would change at most `few` samples. Those that escaped late tell how many
// are still to come, but only if more than a few have escaped early.
bool is_enough(const Preview& preview, std::uint32_t cap, std::uint32_t late_from,
               std::size_t few) {
  if (preview.undecided <= few) return true;
  std::size_t early = 0;
  std::size_t late = 0;
  for (const std::uint32_t count : preview.counts) {
    if (count < cap) ++(count < late_from ? early : late);
  }
  return early > few && late <= few;
}

ColourScale scale_for(std::vector<std::uint32_t> counts, std::uint32_t cap) {
  std::erase(counts, cap);
  if (counts.empty()) return {};
  std::sort(counts.begin(), counts.end());
  const std::uint32_t start = counts[counts.size() / 100];
  // The first cycle spans most of the picture; later ones slow down as the detail crowds.
  const std::uint32_t most = counts[counts.size() * 4 / 5] - start;
  return {.logarithmic = true, .start = start, .period = std::max(most, 24U)};
}

}  // namespace

Scene miniature(const Scene& scene) {
  View view = scene.view;
  const double scale = std::min(1.0, preview_side / std::max(view.width, view.height));
  for (std::uint32_t* side : {&view.width, &view.height}) {
    *side = static_cast<std::uint32_t>(std::ceil(*side * scale));
  }
  return {view, scene.max_iterations, scene.precision, scene.fma, scene.brute_force};
}

void suit_to_view(Scene& scene, const std::function<Preview(const Scene&)>& preview_of) {
  if (!scene.max_iterations) {
    for (std::uint32_t cap = first_cap;; cap *= 4) {
      scene.max_iterations = cap;
      const Preview preview = preview_of(scene);
      if (cap >= highest_automatic_cap ||
          is_enough(preview, cap, cap / 4, preview.counts.size() / 500))
        break;
    }
  }
  if (scene.colour_scale) return;
  ColourScale scale = scale_for(preview_of(scene).counts, *scene.max_iterations);
  if (scale.logarithmic && !scene.colours.empty())
    scale.cycles = palette_of(scene).comfortable_cycles();
  scene.colour_scale = scale;
}

bool is_starved(const Preview& preview, std::uint32_t cap) {
  return !is_enough(preview, cap, cap / 2, preview.counts.size() / 25);
}

}  // namespace clproof
