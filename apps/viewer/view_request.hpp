#pragma once

#include "mandelbrot_names.hpp"

#include <cstdint>

namespace clproof::viewer {

/// What the user wants to see. An iteration limit or a colour scale that the scene leaves out
/// follows the view.
struct ViewRequest {
  Scene scene;
  /// The floor of an iteration limit that follows the view.
  std::uint32_t min_iterations = 0;
  /// The limit to use if the highest automatic one is too low.
  std::uint32_t fallback_iterations = 0;

  bool operator==(const ViewRequest&) const = default;
};

}  // namespace clproof::viewer
