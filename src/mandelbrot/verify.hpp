#pragma once

#include <clproof/mandelbrot.hpp>
#include "mandelbrot/geometry.hpp"
#include "mandelbrot/palettes.hpp"
#include "measure/verdict.hpp"
#include "runtime/features.hpp"

#include <cstdint>
#include <variant>
#include <vector>

namespace clproof {

/// How far a colour's channel may be from the reference's, rounded.
inline constexpr double colour_levels = 2;

/// A pixel of a deep picture, by direct MPFR iteration.
struct ExactPixel {
  /// Of its samples, row by row.
  std::vector<std::uint32_t> counts;
  Colour colour;
};
/// The scene must be resolved.
ExactPixel exact_pixel(const Scene& scene, const Geometry& geometry, std::uint32_t column,
                       std::uint32_t row, std::complex<double> shift = 0);

/// What stays the same when a pixel moves by a ten-thousandth of a sample, and so can be judged.
struct Stability {
  bool counts = true;
  bool colour = true;
};
Stability stability_of(const ExactPixel& pixel, const Scene& scene, const Geometry& geometry,
                       std::uint32_t column, std::uint32_t row);

/// Checks the bands of a resolved scene against the host, on all its cores. In float and double,
/// every count must be exact and every colour within 2 levels. A deep picture is checked at seeded
/// pixels by direct MPFR iteration.
class PictureVerifier {
 public:
  /// A float sample may be rounded in any way that one of the `devices` is allowed to.
  PictureVerifier(const Scene& scene, const std::vector<Device>& devices);

  /// The band must have its counts; its colours are checked if it has them.
  void check(const Band& band);

  /// Call once, after the last band.
  Verdict finish();

 private:
  struct Spot {
    std::uint32_t column = 0;
    std::uint32_t row = 0;
    /// Of its samples, row by row. Empty until its band comes.
    std::vector<std::uint32_t> counts;
    std::vector<std::uint8_t> rgb;
  };

  template <class Real>
  void replay_band(const Band& band, const AxisTerms<Real>& terms);
  void collect_spots(const Band& band);
  Verdict check_spot(const Spot& spot) const;

  Scene scene_;
  Geometry geometry_;
  std::vector<FloatMode> modes_;
  std::variant<std::monostate, AxisTerms<float>, AxisTerms<double>> terms_;
  std::vector<Spot> spots_;
  Verdict verdict_;
};

}  // namespace clproof
