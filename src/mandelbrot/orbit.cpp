#include "mandelbrot/orbit.hpp"

#include <clproof/error.hpp>

#include <fmt/core.h>

namespace clproof {
namespace {

// Bits past the spacing of samples: those needed, and those for later zooming.
constexpr long guard_bits = 56;
constexpr long spare_bits = 24;
constexpr int smallest_plain_exponent = -100;
// A sample's offset is then rounded, and skipped, at no more than a few times its usual error.
constexpr double furthest_radii = 3;
// Well past the 2^-80 at which deep.cl takes a sample to be interior.
constexpr int attracted_exponent = -100;

long bits_needed(const Geometry& geometry) {
  return std::max(0L, static_cast<long>(-geometry.log2_spacing())) + guard_bits;
}

ComplexFloatExp widen(mpfr_srcptr value, bool imaginary) {
  long exponent = 0;
  const double mantissa = mpfr_get_d_2exp(&exponent, value, MPFR_RNDN);
  const int scale = static_cast<int>(std::max<long>(exponent, ComplexFloatExp::lowest_exponent));
  return imaginary ? ComplexFloatExp(0, mantissa, scale) : ComplexFloatExp(mantissa, 0, scale);
}

ComplexFloatExp plain_if_possible(ComplexFloatExp value) {
  if (value.exponent < smallest_plain_exponent) return value;
  value.x *= ComplexFloatExp::power_of_two(value.exponent);
  value.y *= ComplexFloatExp::power_of_two(value.exponent);
  value.exponent = 0;
  return value;
}

}  // namespace

ReferenceOrbit::ReferenceOrbit(const Geometry& geometry)
    : c_(geometry.centre),
      // MPFR is quickest just under a whole number of limbs.
      bits_((bits_needed(geometry) + spare_bits) | 63),
      orbit_(c_, bits_),
      points_{{0, 0, 4, ComplexFloatExp::lowest_exponent, 0}} {
  record();
}

bool ReferenceOrbit::serves(const Geometry& geometry) const {
  return bits_ >= bits_needed(geometry) &&
         std::abs(geometry.offset_of(c_)) <= furthest_radii * geometry.radius();
}

void ReferenceOrbit::record() {
  z_ = widen(orbit_.x(), false) + widen(orbit_.y(), true);
  const ComplexFloatExp z = plain_if_possible(z_);
  OrbitPoint point{z.x, z.y, z.exponent == 0 ? 4 - (z.x * z.x + z.y * z.y) : 4, z.exponent, 0};
  if (std::abs(point.room) < 0x1p-6) {
    const ComplexFloatExp room = plain_if_possible(-widen(orbit_.excess(), false));
    point.room = room.x;
    point.room_exponent = room.exponent;
  }
  points_.push_back(point);
}

void ReferenceOrbit::extend(const Geometry& geometry, std::uint32_t cap,
                            const std::stop_token& stop, std::uint64_t most_bytes) {
  const int log2_spacing = static_cast<int>(std::floor(geometry.log2_spacing()));
  while (points_.size() <= std::size_t{cap} + 1) {
    // Samples restart from the orbit's beginning at its end, which loses them nothing if they have
    // escaped, or if the orbit is nearer 0 there than neighbouring samples are to each other.
    if (z_.exponent >= 2 || z_.exponent < derivative_.exponent + log2_spacing - 8) return;
    // Nor if it has fallen into a cycle: the samples that are still close to it have fallen too.
    const ComplexFloatExp twice(z_.x, z_.y, z_.exponent + 1);
    const ComplexFloatExp growth = twice * growth_;
    if (growth.exponent < attracted_exponent) return;
    if (points_.size() % 256 == 0 && stop.stop_requested()) throw Cancelled();
    if (points_.size() >= most_bytes / sizeof(OrbitPoint)) {
      throw UnavailableError(fmt::format(
          "the reference orbit passes the {} bytes that a buffer of this device can hold; lower "
          "the cap on iterations to {}",
          most_bytes, points_.size() - 2));
    }
    growth_ = growth;
    derivative_ = twice * derivative_ + ComplexFloatExp(1, 0, 0);
    orbit_.step();
    record();
  }
}

}  // namespace clproof
