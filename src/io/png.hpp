#pragma once

#include "base/output_file.hpp"

#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

struct spng_ctx;

namespace clproof {

/// Writes an 8-bit RGB PNG row by row, with one text chunk before the pixels.
class PngWriter {
 public:
  PngWriter(ByteSink sink, std::uint32_t width, std::uint32_t height, const std::string& keyword,
            std::string text);

  /// Whole rows. The picture is complete with its last.
  void write(std::span<const std::uint8_t> rgb);

 private:
  void check(int status) const;

  ByteSink sink_;
  std::size_t row_bytes_;
  std::string text_;
  std::exception_ptr failure_;
  std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> context_;
};

/// The text under `keyword` before a PNG's pixels, from the start of the file. Throws InputError if
/// that is damaged.
std::optional<std::string> read_png_text(std::string_view start, std::string_view keyword);

}  // namespace clproof
