#include "core/runtime/image_formats.hpp"

namespace clproof {
namespace {

// The numbers are from headers later than OpenCL 1.2's.
constexpr auto channel_orders = std::to_array<ChannelOrder>({
    {"RGBA", CL_RGBA, "rgba", 0},
    {"BGRA", CL_BGRA, "bgra", 0},
    {"ARGB", CL_ARGB, "argb", 0},
    {"ABGR", 0x10C3, "abgr", 0},
    {"R", CL_R, "r", 1},
    {"A", CL_A, "a", 0},
    {"RG", CL_RG, "rg", 1},
    {"RA", CL_RA, "ra", 0},
    {"RGB", CL_RGB, "rgb", 1},
    {"Rx", CL_Rx, "rx", 0},
    {"RGx", CL_RGx, "rgx", 0},
    {"RGBx", CL_RGBx, "rgbx", 0},
    {"INTENSITY", CL_INTENSITY, "I", 0},
    {"LUMINANCE", CL_LUMINANCE, "L", 1},
    {"DEPTH", 0x10BD, "D", 0},
    {"sRGB", 0x10BF, "rgb", 1},
    {"sRGBx", 0x10C0, "rgbx", 0},
    {"sRGBA", 0x10C1, "rgba", 0},
    {"sBGRA", 0x10C2, "bgra", 0},
});

constexpr auto channel_types = std::to_array<ChannelType>({
    {"UNORM_INT8", CL_UNORM_INT8, ScalarType::uint8, true},
    {"UNORM_INT16", CL_UNORM_INT16, ScalarType::uint16, true},
    {"SNORM_INT8", CL_SNORM_INT8, ScalarType::int8, true},
    {"SNORM_INT16", CL_SNORM_INT16, ScalarType::int16, true},
    {"HALF_FLOAT", CL_HALF_FLOAT, ScalarType::half},
    {"FLOAT", CL_FLOAT, ScalarType::float32},
    {"SIGNED_INT8", CL_SIGNED_INT8, ScalarType::int8},
    {"SIGNED_INT16", CL_SIGNED_INT16, ScalarType::int16},
    {"SIGNED_INT32", CL_SIGNED_INT32, ScalarType::int32},
    {"UNSIGNED_INT8", CL_UNSIGNED_INT8, ScalarType::uint8},
    {"UNSIGNED_INT16", CL_UNSIGNED_INT16, ScalarType::uint16},
    {"UNSIGNED_INT32", CL_UNSIGNED_INT32, ScalarType::uint32},
    {"UNORM_SHORT_565", CL_UNORM_SHORT_565, ScalarType::uint16, true, {5, 6, 5}},
    {"UNORM_SHORT_555", CL_UNORM_SHORT_555, ScalarType::uint16, true, {5, 5, 5}},
    {"UNORM_INT_101010", CL_UNORM_INT_101010, ScalarType::uint32, true, {10, 10, 10}},
    {"UNORM_INT_101010_2", 0x10E0, ScalarType::uint32, true, {10, 10, 10, 2}},
});

// Drivers advertise more pairs than the specification lists, such as RGB of floats.
bool has_meaning(const ImageFormat& format) {
  const auto& [order, type] = format;
  if (order.is_srgb()) return type.value == CL_UNORM_INT8;
  if (order.is_depth()) return type.value == CL_UNORM_INT16 || type.value == CL_FLOAT;
  if (!type.is_packed()) return order.value != CL_RGBx;
  return type.packing[3] > 0 ? order.value == CL_RGBA
                             : order.value == CL_RGB || order.value == CL_RGBx;
}

}  // namespace

std::vector<ImageFormat> all_image_formats() {
  std::vector<ImageFormat> formats;
  for (const ChannelOrder& order : channel_orders) {
    for (const ChannelType& type : channel_types) {
      if (has_meaning({order, type})) formats.push_back({order, type});
    }
  }
  return formats;
}

std::optional<ImageFormat> image_format_of(cl_channel_order order, cl_channel_type type) {
  for (const ImageFormat& format : all_image_formats()) {
    if (format.order.value == order && format.type.value == type) return format;
  }
  return std::nullopt;
}

cl_image_desc description_of(const ImageShape& shape) {
  const auto [width, second, third] = shape.region;
  const bool is_line_array = shape.kind == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  return {.image_type = shape.kind,
          .image_width = width,
          .image_height = is_line_array ? 1 : second,
          .image_depth = shape.kind == CL_MEM_OBJECT_IMAGE3D ? third : 1,
          .image_array_size = is_line_array ? second : third};
}

}  // namespace clproof
