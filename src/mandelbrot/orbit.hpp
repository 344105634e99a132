#pragma once

#include "mandelbrot/big_orbit.hpp"
#include "mandelbrot/float_exp.hpp"
#include "mandelbrot/geometry.hpp"

#include <cstdint>
#include <span>
#include <stop_token>
#include <vector>

namespace clproof {

/// As in deep.cl. Exponents are 0, and the values plain, unless they are tiny.
struct OrbitPoint {
  double x;
  double y;
  double room;
  std::int32_t exponent;
  std::int32_t room_exponent;
};

/// The orbit of one point at full precision, from z = 0, rounded for the device.
class ReferenceOrbit {
 public:
  /// For the geometry's centre, with precision to spare for zooming in.
  explicit ReferenceOrbit(const Geometry& geometry);

  /// Whether it is near and precise enough for a geometry.
  bool serves(const Geometry& geometry) const;

  /// Makes it long enough for a geometry and a cap. Throws Cancelled if stopped, and
  /// UnavailableError as soon as it passes `most_bytes`: an orbit may end long before the cap.
  void extend(const Geometry& geometry, std::uint32_t cap, const std::stop_token& stop = {},
              std::uint64_t most_bytes = UINT64_MAX);

  const ExactPoint& c() const { return c_; }
  std::span<const OrbitPoint> points() const { return points_; }

 private:
  void record();

  ExactPoint c_;
  long bits_;
  BigOrbit orbit_;
  std::vector<OrbitPoint> points_;
  ComplexFloatExp z_;
  /// Of z, by c and by the first z.
  ComplexFloatExp derivative_{1, 0, 0};
  ComplexFloatExp growth_{1, 0, 0};
};

}  // namespace clproof
