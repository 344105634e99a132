#pragma once

#include "mandelbrot/rendering/palettes.hpp"
#include "mandelbrot/rendering/reference.hpp"

#include <span>

namespace clproof {

/// The colours that are right for a pixel. There is one, except with a scene's own palette, which
/// is a table: a place between two entries may take either.
struct ColourRange {
  Colour least{};
  Colour most{};
};

/// For a pixel with these samples. The scene must be resolved, and `palette` must be its own.
ColourRange reference_colour(std::span<const Escape> samples, const Scene& scene,
                             const Palette& palette);

}  // namespace clproof
