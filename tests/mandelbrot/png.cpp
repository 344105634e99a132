#include <clproof/clproof.hpp>
#include "mandelbrot/pictures/png_writer.hpp"

#include <gtest/gtest.h>
#include <spng.h>

namespace clproof::mandelbrot {
namespace {

std::string png_of(std::span<const std::uint8_t> rgb, std::uint32_t width, std::size_t band_rows) {
  std::string file;
  StageTimes stages;
  BackgroundPipeline pipeline;
  const auto height = static_cast<std::uint32_t>(rgb.size() / 3 / width);
  const BandSink png = png_writer(pipeline, stages, [&](std::string_view bytes) { file += bytes; },
                                  {.view = {.width = width, .height = height}});
  while (!rgb.empty()) {
    const auto band = rgb.first(std::min(band_rows * 3 * width, rgb.size()));
    png({.rgb = std::vector(band.begin(), band.end())});
    rgb = rgb.subspan(band.size());
  }
  pipeline.finish();
  return file;
}

// spng checks each chunk's CRC, and zlib the stream's Adler-32.
std::vector<std::uint8_t> decoded(const std::string& file, std::size_t bytes) {
  const std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> context(spng_ctx_new(0), spng_ctx_free);
  std::vector<std::uint8_t> rgb(bytes);
  spng_set_png_buffer(context.get(), file.data(), file.size());
  EXPECT_EQ(spng_decode_image(context.get(), rgb.data(), bytes, SPNG_FMT_RGB8, 0), 0);
  EXPECT_EQ(spng_decode_chunks(context.get()), 0);
  return rgb;
}

TEST(PngWriter, AnyPictureDecodesWhateverItsBands) {
  // The second has two strips, and the third has rows that are longer than a strip.
  for (const auto& [width, height] :
       {std::pair(1U, 1U), std::pair(700U, 260U), std::pair(175'000U, 2U)}) {
    const std::size_t bytes = std::size_t{3} * width * height;
    // Black, few colours, and noise that deflate can only store.
    for (const int brightest : {0, 2, 255}) {
      const auto rgb =
          random_values<std::uint8_t>(bytes, 0, static_cast<std::uint8_t>(brightest), 1);
      const std::string file = png_of(rgb, width, height);
      EXPECT_TRUE(decoded(file, bytes) == rgb) << width << ' ' << brightest;
      EXPECT_TRUE(decoded(png_of(rgb, width, 1), bytes) == rgb);
    }
  }
}

TEST(PngWriter, AStripDoesNotDependOnWhatTheHeapHeld) {
  // Black above a row that repeats itself, far back.
  constexpr std::size_t period = 3000;
  const auto noise = random_values<std::uint8_t>(period, 0, 255, 1);
  std::vector<std::uint8_t> rgb(4 * period);
  for (int repeat = 0; repeat < 4; ++repeat) rgb.insert(rgb.end(), noise.begin(), noise.end());
  // Freed memory full of 8s, which would be a window of 2^8 bytes. The last block keeps it mapped.
  std::vector blocks(64, std::vector<std::uint16_t>(16'000, 8));
  const auto last = std::move(blocks.back());
  blocks.clear();
  EXPECT_LT(compress_png_strip(rgb, 4 * period).chunk.size(), 2 * period);
}

}  // namespace
}  // namespace clproof::mandelbrot
