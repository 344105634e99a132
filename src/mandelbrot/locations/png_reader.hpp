#pragma once

#include "core/base/input_file.hpp"

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace clproof::mandelbrot {

inline constexpr std::string_view png_signature = "\x89PNG\r\n\x1a\n";

struct PngTexts {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::map<std::string, std::string, std::less<>> by_keyword;
};

/// Reads the text chunks of a file whose signature has been read. It passes over the pixels, to the
/// text after them, only if `wanted` is not a keyword before them. Throws InputError if the file is
/// damaged.
PngTexts read_png_texts(InputFile& file, std::string_view wanted);

/// Whether every chunk of a file, to its last, has the right checksum.
bool is_intact_png(InputFile& file);

}  // namespace clproof::mandelbrot
