#pragma once

#include "driver/suites/image/conversions.hpp"

#include <array>
#include <string_view>
#include <vector>

// "Addressing and Filter Modes" of the OpenCL C specification, on the host.

namespace clproof::driver::image {

struct Addressing {
  std::string_view name;
  cl_addressing_mode value;
  /// The name of its constant, after "CL_" or "CLK_".
  std::string_view constant;

  bool repeats() const { return value == CL_ADDRESS_REPEAT || value == CL_ADDRESS_MIRRORED_REPEAT; }
};

inline constexpr auto addressing_modes = std::to_array<Addressing>({
    {"none", CL_ADDRESS_NONE, "ADDRESS_NONE"},
    {"clamp-to-edge", CL_ADDRESS_CLAMP_TO_EDGE, "ADDRESS_CLAMP_TO_EDGE"},
    {"clamp", CL_ADDRESS_CLAMP, "ADDRESS_CLAMP"},
    {"repeat", CL_ADDRESS_REPEAT, "ADDRESS_REPEAT"},
    {"mirrored-repeat", CL_ADDRESS_MIRRORED_REPEAT, "ADDRESS_MIRRORED_REPEAT"},
});

enum class Coordinates { unnormalised, normalised, integer };

struct Sampler {
  Addressing addressing;
  bool is_linear = false;
  Coordinates coordinates = Coordinates::unnormalised;
};

struct Texture {
  Format format;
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
