#pragma once

#include "core/base/output_file.hpp"
#include "core/runtime/background_pipeline.hpp"
#include "harness/measure/passes.hpp"
#include "mandelbrot/rendering/scene.hpp"

#include <cstdint>
#include <span>
#include <string>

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
/// byte. The pipeline's deliveries call `sink` and add to `stages`, perhaps after the result is
/// gone.
BandSink png_writer(BackgroundPipeline& pipeline, StageTimes& stages, ByteSink sink,
                    const ResolvedScene& scene);

}  // namespace clproof::mandelbrot
