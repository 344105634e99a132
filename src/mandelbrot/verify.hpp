#pragma once

#include <clproof/mandelbrot.hpp>
#include "mandelbrot/geometry.hpp"
#include "measure/verdict.hpp"
#include "runtime/features.hpp"

#include <cstdint>
#include <variant>
#include <vector>

namespace clproof {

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
