#pragma once

#include <clproof/mandelbrot.hpp>

#include <cstdint>

namespace clproof {

/// What the user wants to see. A cap or a colour scale that the scene leaves out follows the view.
struct Wish {
  Scene scene;
  /// For a cap that follows the view.
  std::uint32_t least_cap = 0;

  bool operator==(const Wish&) const = default;
};

}  // namespace clproof
