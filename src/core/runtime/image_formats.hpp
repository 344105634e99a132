#pragma once

#include <clproof/opencl.hpp>
#include "core/base/scalar_type.hpp"

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clproof {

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

struct ImageFormat {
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
std::vector<ImageFormat> all_image_formats();
std::optional<ImageFormat> image_format_of(cl_channel_order order, cl_channel_type type);

struct ImageKind {
  /// The type in OpenCL C.
  std::string_view name;
  cl_mem_object_type value;
  /// An array's layers count as one.
  std::size_t dimensions;
};

inline constexpr auto image_kinds = std::to_array<ImageKind>({
    {"image1d_t", CL_MEM_OBJECT_IMAGE1D, 1},
    {"image1d_buffer_t", CL_MEM_OBJECT_IMAGE1D_BUFFER, 1},
    {"image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY, 2},
    {"image2d_t", CL_MEM_OBJECT_IMAGE2D, 2},
    {"image2d_depth_t", CL_MEM_OBJECT_IMAGE2D, 2},
    {"image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY, 3},
    {"image2d_array_depth_t", CL_MEM_OBJECT_IMAGE2D_ARRAY, 3},
    {"image3d_t", CL_MEM_OBJECT_IMAGE3D, 3},
});

struct ImageShape {
  /// The format must be one of `all_image_formats`.
  ImageFormat format() const { return image_format_of(order, channel_type).value(); }
  std::size_t pixels() const { return region[0] * region[1] * region[2]; }

  cl_mem_object_type kind = 0;
  cl_channel_order order = 0;
  cl_channel_type channel_type = 0;
  /// The whole image, as clEnqueueReadImage takes it.
  std::array<std::size_t, 3> region{1, 1, 1};
};

/// It lacks the buffer that an image1d_buffer_t needs.
cl_image_desc description_of(const ImageShape& shape);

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

struct SamplerModes {
  auto operator<=>(const SamplerModes&) const = default;

  cl_bool is_normalised = CL_FALSE;
  cl_addressing_mode addressing = CL_ADDRESS_CLAMP;
  cl_filter_mode filter = CL_FILTER_NEAREST;
};

}  // namespace clproof
