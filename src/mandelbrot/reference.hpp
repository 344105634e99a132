#pragma once

#include <clproof/mandelbrot.hpp>
#include "mandelbrot/geometry.hpp"
#include "mandelbrot/palettes.hpp"
#include "runtime/features.hpp"

#include <complex>
#include <cstdint>
#include <span>

namespace clproof {

/// How one sample's orbit ended.
struct Escape {
  std::uint32_t count = 0;
  std::complex<double> z;
  std::complex<double> c;
};

/// The documented roundings for a sample of a grid, one step at a time, with no shortcuts.
/// The scene must be resolved. `mode` applies only to floats.
Escape replay(const AxisTerms<float>& terms, std::size_t column, std::size_t row,
              const Scene& scene, FloatMode mode = {});
Escape replay(const AxisTerms<double>& terms, std::size_t column, std::size_t row,
              const Scene& scene, FloatMode mode = {});

/// Direct iteration in MPFR.
Escape iterate_exactly(const ExactPoint& c, std::uint32_t cap, long bits);

/// The colour of a pixel with these samples. The scene must be resolved.
Colour reference_colour(std::span<const Escape> samples, const Scene& scene);

}  // namespace clproof
