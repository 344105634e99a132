#pragma once

#include "mandelbrot/rendering/engine.hpp"
#include "navigator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <unordered_map>

namespace clproof::viewer {

/// A `Scene` or `ResolvedScene` with only the settings that decide its counts.
template <class AnyScene>
AnyScene without_colours(const AnyScene& scene) {
  return {scene.view, scene.max_iterations, scene.precision,
          scene.fma,  scene.brute_force,    scene.antialias};
}

/// Chooses the iteration limit and the colour scale of one view after another, so that they follow
/// the depth and yet do not flicker.
class AutoSettings {
 public:
  ResolvedScene resolve(RenderEngine& renderer, const ViewRequest& request,
                        const Control& control) {
    Scene limited = request.scene;
    if (!limited.max_iterations)
      limited.max_iterations = max_iterations_for(renderer, request, control);
    ResolvedScene scene = renderer.resolve(limited, control);
    if (request.scene.colour_scale) return scene;
    const ColourScale fresh = scene.colour_scale;
    const ColourScale chosen =
        last_scale_ && still_suits(*last_scale_, fresh) ? *last_scale_ : fresh;
    scene.colour_scale = scales_.try_emplace(hash_of(scene), chosen).first->second;
    last_scale_ = scene.colour_scale;
    scene.colour_scale.cycles = fresh.cycles;
    return scene;
  }

 private:
  // Whether a colour scale still suits a view for which `fresh` was chosen.
  static bool still_suits(const ColourScale& old, const ColourScale& fresh) {
    return old.logarithmic == fresh.logarithmic && old.period < 2 * fresh.period &&
           2 * old.period > fresh.period && std::abs(old.start - fresh.start) < fresh.period / 2;
  }

  static std::size_t hash_of(const ResolvedScene& scene) {
    const View& view = scene.view;
    return std::hash<std::string>()(fmt::format("{} {} {} {} {} {}", view.x, view.y, view.size,
                                                view.width, view.height, scene.max_iterations));
  }

  std::uint32_t max_iterations_for(RenderEngine& renderer, const ViewRequest& request,
                                   const Control& control) {
    const ViewRequest plain{without_colours(request.scene), request.min_iterations,
                            request.fallback_iterations};
    if (plain == last_request_) return last_max_iterations_;
    Scene probe = plain.scene;
    // The probe is shaded as the picture will be, so that they share a program.
    probe.shading = request.scene.shading;
    const std::uint32_t highest =
        all_have_fp64(renderer.devices()) ? iteration_ceiling(probe) : max_deep_iterations;
    const std::uint32_t lowest =
        std::clamp(request.min_iterations, default_max_iterations, highest);
    // A shallow view should be quick, and has cusps that no limit fills, so its limit rises only if
    // that would be noticed.
    probe.max_iterations = lowest;
    if (!resolves(Precision::float32, Geometry(probe.view)) ||
        renderer.needs_more_iterations(renderer.resolve(probe, control), control))
      probe.max_iterations.reset();
    last_max_iterations_ = std::max(lowest, renderer.resolve(probe, control).max_iterations);
    if (last_max_iterations_ >= max_auto_iterations)
      last_max_iterations_ =
          std::max(last_max_iterations_, std::min(request.fallback_iterations, highest));
    last_request_ = plain;
    return last_max_iterations_;
  }

  /// The last request, without its colours, which do not change the iteration limit.
  std::optional<ViewRequest> last_request_;
  std::uint32_t last_max_iterations_ = 0;
  std::optional<ColourScale> last_scale_;
  /// Scales by a hash of their view, so that a view that is shown again looks as it did.
  std::unordered_map<std::size_t, ColourScale> scales_;
};

}  // namespace clproof::viewer
