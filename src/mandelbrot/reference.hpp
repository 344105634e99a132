#pragma once

#include <clproof/mandelbrot.hpp>
#include "mandelbrot/geometry.hpp"
#include "mandelbrot/palettes.hpp"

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

/// The documented roundings, one sample and one step at a time, with no shortcuts.
Escape replay(float cx, float cy, std::uint32_t cap, bool fused);
Escape replay(double cx, double cy, std::uint32_t cap, bool fused);

/// Direct iteration in MPFR.
Escape iterate_exactly(const ExactPoint& c, std::uint32_t cap, long bits);

/// The colour of a pixel with these samples. The scene must be resolved.
Colour reference_colour(std::span<const Escape> samples, const Scene& scene);

}  // namespace clproof
