#include "mandelbrot/locations/location.hpp"

#include <clproof/error.hpp>

#include <fmt/core.h>
#include <spng.h>
#include <zlib.h>

#include <algorithm>
#include <map>

namespace clproof::mandelbrot {
namespace {

constexpr std::size_t max_text_bytes = std::size_t{4} << 20U;
constexpr std::size_t chunk_header_bytes = 8;
constexpr std::size_t chunk_crc_bytes = 4;

struct PngTexts {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::map<std::string, std::string, std::less<>> by_keyword;
};

[[noreturn]] void refuse_png(std::string_view cause) {
  throw InputError(fmt::format("it is a damaged PNG ({})", cause));
}

std::size_t big_endian(std::string_view bytes) {
  std::size_t value = 0;
  for (const char byte : bytes) value = value << 8U | static_cast<unsigned char>(byte);
  return value;
}

// spng reaches the text after the pixels only by decoding them. So it is given a PNG of the other
// chunks alone.
PngTexts texts_in(const std::string& chunks) {
  const std::string png =
      fmt::format("{}{}{}", png_signature, chunks, std::string_view("\0\0\0\1IDAT", 8));
  const std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> context(spng_ctx_new(0), spng_ctx_free);
  // Compressed text may expand.
  spng_set_chunk_limits(context.get(), max_text_bytes, 4 * max_text_bytes);
  spng_set_png_buffer(context.get(), png.data(), png.size());
  spng_ihdr header{};
  std::uint32_t count = 0;
  int status = spng_get_ihdr(context.get(), &header);
  if (status == 0) status = spng_get_text(context.get(), nullptr, &count);
  std::vector<spng_text> found(count);
  if (status == 0) status = spng_get_text(context.get(), found.data(), &count);
  if (status != 0 && status != SPNG_ECHUNKAVAIL) refuse_png(spng_strerror(status));
  PngTexts texts{header.width, header.height};
  for (const spng_text& chunk : found) {
    if (chunk.text != nullptr) texts.by_keyword.emplace(chunk.keyword, chunk.text);
  }
  return texts;
}

// Reads past `bytes`, a block at a time. Gives false if the file ends first.
bool read_blocks(InputFile& file, std::size_t bytes, const auto& use_block) {
  while (bytes > 0) {
    const std::string block = file.read(std::min(bytes, std::size_t{1} << 16U));
    if (block.empty()) return false;
    use_block(block);
    bytes -= block.size();
  }
  return true;
}

// It goes on to the text after the pixels only if there is no scene before them.
PngTexts read_png_texts(InputFile& file) {
  std::string kept;
  for (bool in_pixels = false;;) {
    const std::string header = file.read(chunk_header_bytes);
    if (header.size() < chunk_header_bytes) refuse_png("it is cut short");
    const std::string type = header.substr(4);
    if (type == "IEND") return texts_in(kept);
    if (type == "IDAT" && !std::exchange(in_pixels, true)) {
      if (PngTexts texts = texts_in(kept); texts.by_keyword.contains(scene_keyword)) return texts;
    }
    const std::size_t bytes = big_endian(header.substr(0, 4)) + chunk_crc_bytes;
    if (type == "IHDR" || type == "PLTE" || type == "tEXt" || type == "zTXt" || type == "iTXt") {
      if (kept.size() + bytes > max_text_bytes)
        throw InputError("its text passes the limit of 4 MiB");
      kept += header + file.read(bytes);
    } else if (!read_blocks(file, bytes, [](std::string_view /*block*/) {})) {
      refuse_png("it is cut short");
    }
  }
}

}  // namespace

Location parse_png(InputFile& file) {
  PngTexts texts = read_png_texts(file);
  if (const auto own = texts.by_keyword.find(scene_keyword); own != texts.by_keyword.end())
    return {.scene = scene_from_json(own->second), .is_own = true};
  const std::string& comment = texts.by_keyword["Comment"];
  if (!has_kalles_view(comment)) {
    throw InputError("this PNG has no view in it; only those from clproof or Kalles Fraktaler do");
  }
  Location location = parse_kalles(comment);
  location.scene.view.width = texts.width;
  location.scene.view.height = texts.height;
  return location;
}

bool is_intact_png(InputFile& file) {
  if (file.read(png_signature.size()) != png_signature) return false;
  for (std::string header; (header = file.read(chunk_header_bytes)).size() == chunk_header_bytes;) {
    const std::string type = header.substr(4);
    uLong crc = 0;
    const auto add = [&crc](std::string_view bytes) {
      crc = crc32_z(crc, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
    };
    add(type);
    if (!read_blocks(file, big_endian(header.substr(0, 4)), add)) return false;
    if (big_endian(file.read(chunk_crc_bytes)) != crc) return false;
    if (type == "IEND") return true;
  }
  return false;
}

}  // namespace clproof::mandelbrot
