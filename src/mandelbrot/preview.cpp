#include "mandelbrot/preview.hpp"

#include <algorithm>
#include <cmath>

namespace clproof {
namespace {

constexpr double preview_side = 96;
constexpr std::uint32_t first_cap = 1024;
// Near a cusp no cap is enough, and a deep view's orbit takes memory in proportion.
constexpr std::uint32_t last_cap = 1U << 24U;

Scene miniature(Scene scene) {
  View& view = scene.view;
  const double scale = std::min(1.0, preview_side / std::max(view.width, view.height));
  for (std::uint32_t* side : {&view.width, &view.height}) {
    *side = static_cast<std::uint32_t>(std::ceil(*side * scale));
  }
  scene.antialias = 1;
  scene.colour_scale = ColourScale{};
  return scene;
}

// Whether a higher cap would change under one sample in 500.
bool is_enough(const Preview& preview, std::uint32_t cap) {
  const std::size_t few = preview.counts.size() / 500;
  if (preview.undecided <= few) return true;
  std::size_t escaped = 0;
  std::size_t late = 0;
  for (const std::uint32_t count : preview.counts) {
    if (count < cap) ++escaped;
    if (count < cap && count >= cap / 4) ++late;
  }
  return escaped > 0 && late <= few;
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

void suit_to_view(Scene& scene, const std::function<Preview(const Scene&)>& render) {
  if (scene.max_iterations && scene.colour_scale) return;
  Scene small = miniature(scene);
  std::uint32_t cap = scene.max_iterations.value_or(first_cap);
  Preview preview;
  while (true) {
    small.max_iterations = cap;
    preview = render(small);
    if (scene.max_iterations || cap >= last_cap || is_enough(preview, cap)) break;
    cap *= 4;
  }
  scene.max_iterations = cap;
  if (!scene.colour_scale) scene.colour_scale = scale_for(preview.counts, cap);
}

}  // namespace clproof
