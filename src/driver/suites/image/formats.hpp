#pragma once

#include <clproof/opencl.hpp>
#include "core/base/scalar_type.hpp"

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clproof::driver::image {

struct ChannelOrder {
  std::string_view name;
  cl_channel_order value;
  /// What each channel is, in memory's order: one of "rgba", or x if it is ignored, or I, L or D
  /// for intensity, luminance or depth.
  std::string_view channels;
  /// The border colour's alpha.
  int border_alpha;

  bool is_srgb() const { return name[0] == 's'; }
  bool is_depth() const { return channels == "D"; }
};

struct ChannelType {
  std::string_view name;
  cl_channel_type value;
  /// The type of one channel, or of a whole packed pixel.
  ScalarType storage;
  bool is_normalised = false;
  /// For a packed type: each channel's bits, from the highest that are used down to bit 0.
  std::array<int, 4> packing{};

  bool is_packed() const { return packing[0] > 0; }
};

struct Format {
  /// Such as "RGBA/UNORM_INT8".
  std::string name() const { return std::string(order.name) + '/' + std::string(type.name); }
  /// The type of the colours that kernels read and write, and those functions' suffix.
  ScalarType colour_type() const {
    if (type.is_normalised || is_float(type.storage)) return ScalarType::float32;
    return is_signed_integer(type.storage) ? ScalarType::int32 : ScalarType::uint32;
  }
  std::string_view suffix() const {
    if (colour_type() == ScalarType::float32) return "f";
    return colour_type() == ScalarType::int32 ? "i" : "ui";
  }
  /// Number of components in a colour.
  std::size_t components() const { return order.is_depth() ? 1 : 4; }
  /// Number of elements of the storage type in a pixel.
  std::size_t elements() const { return type.is_packed() ? 1 : order.channels.size(); }

  ChannelOrder order;
  ChannelType type;
};

/// Every pair that a device might advertise.
std::vector<Format> all_formats();

}  // namespace clproof::driver::image
