#pragma once

#include "mandelbrot/rendering/engine.hpp"
#include "navigator.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <unordered_map>

namespace clproof::viewer {

/// Chooses the iteration limit and the colour scale of one view after another, so that they follow
/// the depth and yet do not flicker.
class AutoSettings {
 public:
  ResolvedScene resolve(RenderEngine& renderer, const ViewRequest& request, const Control& control);

 private:
  std::uint32_t max_iterations_for(RenderEngine& renderer, const ViewRequest& request,
                                   const Control& control);

  /// The last request, without its colours, which do not change the iteration limit.
  std::optional<ViewRequest> last_request_;
  std::uint32_t last_max_iterations_ = 0;
  std::optional<ColourScale> last_scale_;
  /// Scales by a hash of their view, so that a view that is shown again looks as it did.
  std::unordered_map<std::size_t, ColourScale> scales_;
};

/// A `Scene` or `ResolvedScene` with only the settings that decide its counts.
template <class AnyScene>
AnyScene without_colours(const AnyScene& scene) {
  return {scene.view, scene.max_iterations, scene.precision,
          scene.fma,  scene.brute_force,    scene.antialias};
}

}  // namespace clproof::viewer
