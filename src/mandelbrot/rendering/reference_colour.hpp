#pragma once

#include "mandelbrot/rendering/palettes.hpp"
#include "mandelbrot/rendering/reference.hpp"

#include <span>

namespace clproof::mandelbrot {

/// The colours that are right for a pixel. There is one, except with a scene's own palette, which
/// is a table: a position between two entries may take either.
struct ColourRange {
  Colour low{};
  Colour high{};
};

/// The right colours for a pixel with these samples. `palette` must be the scene's own.
ColourRange reference_colour(std::span<const Escape> samples, const ResolvedScene& scene,
                             const Palette& palette);

}  // namespace clproof::mandelbrot
