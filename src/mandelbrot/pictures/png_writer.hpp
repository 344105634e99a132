#pragma once

#include "core/base/output_file.hpp"
#include "core/runtime/background_pipeline.hpp"
#include "harness/measure/stage_times.hpp"

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clproof::mandelbrot {

/// Some rows of a PNG, compressed apart from the rest so that any thread can do it.
struct PngStrip {
  /// A whole IDAT chunk.
  std::string chunk;
  /// The checksum and the size of the filtered rows.
  std::uint32_t adler = 1;
  std::size_t filtered_bytes = 0;
};

/// `rgb` is the row above the strip, which is zeros at the top, and then the strip's own rows.
PngStrip compress_png_strip(std::span<const std::uint8_t> rgb, std::size_t row_bytes);

/// Cuts a picture's rows into strips, which a pipeline compresses and writes. The strips depend on
/// the width alone, not on the bands or the number of cores. Even so a file's bytes, though never
/// its pixels, can differ between runs: ISA-L 2.30 hashes an address in place of a strip's third
/// byte.
class PngWriter {
 public:
  /// The pipeline's deliveries call `sink` and add to `stages`, perhaps after this is gone.
  PngWriter(BackgroundPipeline& pipeline, StageTimes& stages, ByteSink sink, std::uint32_t width,
            std::uint32_t height, std::string_view keyword, std::string_view text);

  /// Takes whole rows. The picture is complete with its last.
  void write(std::span<const std::uint8_t> rgb);

 private:
  struct Output;
  void send_strip();

  BackgroundPipeline& pipeline_;
  std::shared_ptr<Output> output_;
  std::size_t row_bytes_;
  std::uint64_t bytes_left_;
  /// The size of a full strip, with the row above it.
  std::size_t strip_bytes_;
  std::vector<std::uint8_t> strip_;
};

}  // namespace clproof::mandelbrot
