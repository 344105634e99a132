#pragma once

#include <clproof/mandelbrot.hpp>

#include <cstdint>

namespace clproof {

/// What the user wants to see. A cap or a colour scale that the scene leaves out follows the view.
struct Wish {
  Scene scene;
  /// For a cap that follows the view: its floor, and one to take if the highest automatic cap is
  /// too low.
  std::uint32_t least_cap = 0;
  std::uint32_t spare_cap = 0;

  bool operator==(const Wish&) const = default;
};

}  // namespace clproof
