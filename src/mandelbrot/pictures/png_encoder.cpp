#include "mandelbrot/pictures/png_encoder.hpp"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <zlib.h>

#include <memory>
#include <stdexcept>

// The pixels are one zlib stream (RFC 1950). Each strip is whole deflate blocks that end on a byte
// and refer to no earlier strip, so strips can be joined.

namespace clproof {
namespace {

using namespace std::string_view_literals;

constexpr std::uint8_t up_filter = 2;
constexpr std::string_view zlib_header = "\x78\x01"sv;
constexpr std::string_view empty_final_block = "\x03\x00"sv;

std::string big_endian(std::uint32_t value) {
  return {static_cast<char>(value >> 24U), static_cast<char>(value >> 16U),
          static_cast<char>(value >> 8U), static_cast<char>(value)};
}

std::string png_chunk(std::string_view type, std::string_view data) {
  std::string chunk = big_endian(static_cast<std::uint32_t>(data.size()));
  chunk.reserve(data.size() + 12);
  chunk.append(type).append(data);
  chunk += big_endian(
      crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(&chunk[4]), chunk.size() - 4));
  return chunk;
}

void filter_up(const std::uint8_t* above, std::size_t row_bytes, std::uint8_t* __restrict out) {
  *out++ = up_filter;
  for (std::size_t at = 0; at < row_bytes; ++at)
    out[at] = static_cast<std::uint8_t>(above[row_bytes + at] - above[at]);
}

}  // namespace

PngStrip compress_png_strip(std::span<const std::uint8_t> rgb, std::size_t row_bytes) {
  const std::size_t rows = rgb.size() / row_bytes - 1;
  const std::size_t bytes = rows * (row_bytes + 1);
  const auto filtered = std::make_unique_for_overwrite<std::uint8_t[]>(bytes);
  for (std::size_t row = 0; row < rows; ++row)
    filter_up(&rgb[row * row_bytes], row_bytes, &filtered[row * (row_bytes + 1)]);

  // What does not compress is stored, at 5 bytes for each 64 KiB.
  const std::size_t room = bytes + bytes / 1024 + 1024;
  const auto compressed = std::make_unique_for_overwrite<std::uint8_t[]>(room);
  const auto workspace = std::make_unique_for_overwrite<std::uint8_t[]>(ISAL_DEF_LVL2_DEFAULT);
  // Zeroed, because ISA-L 2.30's init leaves the size of the window unset.
  const auto stream = std::make_unique<isal_zstream>();
  isal_deflate_stateless_init(stream.get());
  stream->level = 2;
  stream->level_buf = workspace.get();
  stream->level_buf_size = ISAL_DEF_LVL2_DEFAULT;
  stream->flush = FULL_FLUSH;
  stream->next_in = filtered.get();
  stream->avail_in = static_cast<std::uint32_t>(bytes);
  stream->next_out = compressed.get();
  stream->avail_out = static_cast<std::uint32_t>(room);
  if (isal_deflate_stateless(stream.get()) != COMP_OK)
    throw std::logic_error("a PNG's rows could not be compressed");
  return {png_chunk("IDAT", {reinterpret_cast<const char*>(compressed.get()), stream->total_out}),
          isal_adler32(1, filtered.get(), bytes), bytes};
}

std::string PngAssembler::start(std::uint32_t width, std::uint32_t height, std::string_view keyword,
                                std::string_view text) {
  constexpr std::string_view eight_bit_rgb = "\x08\x02\x00\x00\x00"sv;
  constexpr std::string_view perceptual_intent = "\x00"sv;
  return "\x89PNG\r\n\x1a\n" +
         png_chunk("IHDR", big_endian(width).append(big_endian(height)).append(eight_bit_rgb)) +
         png_chunk("sRGB", perceptual_intent) +
         png_chunk("tEXt", std::string(keyword).append(1, '\0').append(text)) +
         png_chunk("IDAT", zlib_header);
}

std::string_view PngAssembler::next(const PngStrip& strip) {
  adler_ = static_cast<std::uint32_t>(
      adler32_combine(adler_, strip.adler, static_cast<z_off_t>(strip.filtered_bytes)));
  return strip.chunk;
}

std::string PngAssembler::end() const {
  return png_chunk("IDAT", std::string(empty_final_block) + big_endian(adler_)) +
         png_chunk("IEND", "");
}

}  // namespace clproof
