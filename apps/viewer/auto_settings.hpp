#pragma once

#include "view_request.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <unordered_map>

namespace clproof {

/// Settles the cap and the colour scale of one view after another, so that they follow the depth
/// and yet do not flicker.
class Stylist {
 public:
  /// As `Renderer::resolve`.
  Scene resolve(Renderer& renderer, const Wish& wish, const Control& control);

 private:
  std::uint32_t cap_for(Renderer& renderer, const Wish& wish, const Control& control);

  /// With no colours, which do not change a cap.
  std::optional<Wish> last_wish_;
  std::uint32_t last_cap_ = 0;
  std::optional<ColourScale> last_scale_;
  /// By a hash of the view, so that one that is shown again looks as it did.
  std::unordered_map<std::size_t, ColourScale> scales_;
};

/// The scene with no more than decides its counts.
Scene without_colours(const Scene& scene);

}  // namespace clproof
