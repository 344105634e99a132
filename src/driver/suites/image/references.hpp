#pragma once

#include "core/runtime/image_formats.hpp"
#include "driver/random.hpp"
#include "harness/plan/plan.hpp"

// What the OpenCL C specification says of images, on the host.

namespace clproof::driver::image {

// "Conversion Rules".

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
std::vector<Pixel> pixels_to_read(const ImageFormat& format, std::size_t count, Random& random);
/// Random pixels that can be filtered: they are finite, and not far apart in size.
std::vector<Pixel> pixels_to_sample(const ImageFormat& format, std::size_t count, Random& random);
/// The pixels as the image's memory holds them.
Array stored(const ImageFormat& format, const std::vector<Pixel>& pixels);
Colour colour_read(const ImageFormat& format, const Pixel& pixel, bool embedded_profile);
Colour border_colour(const ImageFormat& format);
/// The gap between neighbouring values of a channel near `value`, as kernels see them.
Real step_at(const ImageFormat& format, std::size_t component, Real value);

/// Exact colours, some at a channel's edges and some beyond.
std::vector<Colour> colours_to_write(const ImageFormat& format, std::size_t count, Random& random);
/// What each of the written pixel's elements may be, with its undefined bits as zeros.
std::vector<Allowed> elements_written(const ImageFormat& format, const Colour& colour);
/// A pixel in which the defined bits are set.
Pixel defined_bits(const ImageFormat& format);

// "Addressing and Filter Modes".

enum class Coordinates { unnormalised, normalised, integer };

struct Sampler {
  Addressing addressing;
  bool is_linear = false;
  Coordinates coordinates = Coordinates::unnormalised;
};

struct Texture {
  ImageFormat format;
  std::array<int, 2> size;
  /// The texels, row by row.
  std::vector<Colour> colours;
};

/// Coordinates in texels, whatever the sampler takes.
using Point = std::array<Real, 2>;

/// Points within the image, on its edges and far beyond them, wherever the result is defined.
std::vector<Point> points_to_sample(const Sampler& sampler, const std::array<int, 2>& size,
                                    Random& random);
Colour sampled(const Texture& texture, const Sampler& sampler, const Point& point);

}  // namespace clproof::driver::image
