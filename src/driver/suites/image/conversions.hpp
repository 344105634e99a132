#pragma once

#include "driver/random.hpp"
#include "driver/suites/image/formats.hpp"
#include "harness/plan/plan.hpp"

#include <array>
#include <vector>

// The "Conversion Rules" of the OpenCL C specification.

namespace clproof::driver::image {

/// What one number may be.
struct Allowed {
  static Allowed exactly(Real value) { return {value, value, value}; }

  Real value = 0;
  Real low = 0;
  Real high = 0;
  bool may_be_zero = false;
};

/// The four components, as a kernel sees them.
using Colour = std::array<Allowed, 4>;
/// Each channel's bits, in memory's order.
using Pixel = std::array<Bits, 4>;

Expected expected_of(const std::vector<Allowed>& numbers, ScalarType type);

/// Every value of a narrow channel, the edges of a wide one, and random values.
std::vector<Pixel> pixels_to_read(const Format& format, std::size_t count, Random& random);
/// Random pixels that can be filtered: they are finite, and not far apart in size.
std::vector<Pixel> pixels_to_sample(const Format& format, std::size_t count, Random& random);
/// The pixels as the image's memory holds them.
Array stored(const Format& format, const std::vector<Pixel>& pixels);
Colour colour_read(const Format& format, const Pixel& pixel, bool embedded_profile);
Colour border_colour(const Format& format);
/// The gap between neighbouring values of a channel near `value`, as kernels see them.
Real step_at(const Format& format, std::size_t component, Real value);

/// Exact colours, some at a channel's edges and some beyond.
std::vector<Colour> colours_to_write(const Format& format, std::size_t count, Random& random);
/// What each of the written pixel's elements may be, with its undefined bits as zeros.
std::vector<Allowed> elements_written(const Format& format, const Colour& colour);
/// A pixel in which the defined bits are set.
Pixel defined_bits(const Format& format);

}  // namespace clproof::driver::image
