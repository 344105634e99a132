#pragma once

#include "core/runtime/image_formats.hpp"
#include "driver/suites/api/script.hpp"
#include "harness/check/case.hpp"

namespace clproof::driver::image {

using Region = std::array<std::size_t, 3>;

/// A type of image, and what holds its pixels.
struct ImageType {
  enum class Store { own, buffer, sub_buffer };

  const ImageKind& kind() const;
  bool is_array() const { return name.ends_with("array"); }
  /// Its dimensions, without an array's layers.
  std::size_t axes() const { return kind().dimensions - (is_array() ? 1 : 0); }
  Requirements requirements() const {
    return {.images = true,
            .all_image_types = kind().dimensions == 3,
            .extensions = std::string(extension)};
  }

  std::string_view name;
  /// Its type in OpenCL C.
  std::string_view type_name;
  Store store = Store::own;
  std::string_view extension;
};

inline constexpr auto image_types = std::to_array<ImageType>({
    {"1d", "image1d_t"},
    {"1d-buffer", "image1d_buffer_t", ImageType::Store::buffer},
    {"1d-sub-buffer", "image1d_buffer_t", ImageType::Store::sub_buffer},
    {"1d-array", "image1d_array_t"},
    {"2d", "image2d_t"},
    {"2d-buffer", "image2d_t", ImageType::Store::buffer, "cl_khr_image2d_from_buffer"},
    {"2d-array", "image2d_array_t"},
    {"3d", "image3d_t"},
});

// The arguments of clCreateImage.
api::Term format_argument(const ImageFormat& format);
api::Term description_argument(const cl_image_desc& description,
                               const std::optional<api::Term>& buffer = {});
inline api::Term sizes_of(const Region& region) {
  return api::sizes({region.begin(), region.end()});
}

/// Some of an image's pixels. A 1D array's layers count as rows.
struct Box {
  Region origin;
  Region size;
};

/// How a box's pixels lie in the host's memory or in a buffer. Each is 0 if there is no gap.
struct Pitches {
  std::size_t row = 0;
  std::size_t slice = 0;
};

/// An RGBA image of random pixels that commands are tried on, and the host's model of it.
class Target {
 public:
  /// With a `host_flag`, it is made from the host's memory, which has gaps between its rows and
  /// slices.
  Target(api::Script& script, const ImageType& image_type, cl_channel_type channel_type,
         const std::optional<api::Term>& host_flag = {});

  Box whole() const { return {{}, size}; }
  /// A box that touches no edge of the image. Each `which` from 0 to 1 gives another of one size.
  Box inner(std::size_t which = 0) const;
  /// Pitches that leave gaps after that box's rows and slices.
  Pitches wide_pitches(const Box& box) const;
  std::size_t bytes_of(const Box& box, Pitches pitches = {}) const;

  /// Copies a box from the model to `memory`, or the other way.
  void read(const Box& box, api::Bytes& memory, Pitches pitches = {}) const;
  void write(const Box& box, const api::Bytes& memory, Pitches pitches = {});
  api::Bytes contents(const Box& box) const;

  /// Reads back the image, and any buffer under it, which must match the model.
  void verify();

  const ImageType& type;
  ImageFormat format;
  std::size_t pixel_bytes;
  Region size{37, 1, 1};
  api::Term image = nullptr;

 private:
  void for_each_row(
      const Box& box, Pitches pitches,
      const std::function<void(std::size_t in_model, std::size_t in_memory)>& visit) const;
  void create_over_buffer(cl_image_desc description);
  api::Bytes whole_buffer() const;

  api::Script& script_;
  api::Bytes model_;
  /// The buffer, or a sub-buffer's parent, and what that holds before the image.
  std::optional<api::Term> buffer_;
  api::Bytes before_;
};

}  // namespace clproof::driver::image
