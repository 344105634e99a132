#pragma once

#include "core/runtime/features.hpp"
#include "mandelbrot/rendering/palettes.hpp"
#include "mandelbrot/rendering/scene.hpp"

#include <complex>
#include <cstdint>
#include <span>
#include <variant>

namespace clproof::mandelbrot {

/// How one sample's orbit ended.
struct Escape {
  std::uint32_t count = 0;
  std::complex<double> z;
  std::complex<double> c;
  /// All zeros unless it was asked for.
  Exterior exterior;
};

/// The host's answers for the samples of a scene.
class SampleReference {
 public:
  /// The scene must outlive this. If it is shaded, its samples have their exterior in any case.
  SampleReference(const ResolvedScene& scene, bool exterior);

  /// For float and double: the documented roundings, one step at a time, with no shortcuts. `mode`
  /// applies only to floats.
  Escape replay(std::size_t column, std::size_t row, FloatMode mode = {}) const;

  /// Direct iteration in MPFR. Fractions are between samples.
  Escape exactly(double column, double row) const;

  const ResolvedScene& scene() const { return scene_; }
  const Geometry& geometry() const { return geometry_; }
  long exact_bits() const;

 private:
  Exterior exterior_at(std::complex<double> z, std::complex<double> derivative,
                       std::uint32_t steps) const;

  const ResolvedScene& scene_;
  Geometry geometry_;
  bool exterior_;
  /// A pixel's width, as a mantissa and an exponent.
  std::pair<double, int> pixel_;
  std::variant<std::monostate, AxisTerms<float>, AxisTerms<double>> terms_;
};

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
