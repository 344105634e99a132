#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace clproof {

/// Some rows of a PNG, compressed apart from the rest so that any thread can do it.
struct PngStrip {
  /// A whole IDAT chunk.
  std::string chunk;
  /// Of the filtered rows.
  std::uint32_t adler = 1;
  std::size_t filtered_bytes = 0;
};

/// `rgb` is the row above the strip, which is zeros at the top, and then the strip's own rows.
PngStrip compress_png_strip(std::span<const std::uint8_t> rgb, std::size_t row_bytes);

/// The bytes of an 8-bit RGB PNG: its start, each strip from the top, then its end.
class PngAssembler {
 public:
  /// With one text chunk before the pixels.
  static std::string start(std::uint32_t width, std::uint32_t height, std::string_view keyword,
                           std::string_view text);
  std::string_view next(const PngStrip& strip);
  std::string end() const;

 private:
  std::uint32_t adler_ = 1;
};

}  // namespace clproof
