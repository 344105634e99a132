#include "mandelbrot/pictures/png_writer.hpp"

#include "mandelbrot/locations/location.hpp"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <zlib.h>

#include <algorithm>
#include <stdexcept>

// The pixels are one zlib stream (RFC 1950). Each strip is whole deflate blocks that end on a byte
// and refer to no earlier strip, so strips can be joined.

namespace clproof::mandelbrot {
namespace {

// A strip fits in a core's cache, and is large beside deflate's 32 KiB of history.
constexpr std::size_t target_strip_bytes = std::size_t{1} << 19U;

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

// The chunks before the pixels of an 8-bit RGB picture, with its scene as text.
std::string png_start(const ResolvedScene& scene) {
  const View& view = scene.view;
  constexpr std::string_view eight_bit_rgb = "\x08\x02\x00\x00\x00"sv;
  constexpr std::string_view perceptual_intent = "\x00"sv;
  return std::string(png_signature) +
         png_chunk("IHDR",
                   big_endian(view.width).append(big_endian(view.height)).append(eight_bit_rgb)) +
         png_chunk("sRGB", perceptual_intent) +
         png_chunk("tEXt", std::string(scene_keyword) + '\0' + scene_to_json(scene)) +
         png_chunk("IDAT", zlib_header);
}

class PngWriter {
 public:
  PngWriter(BackgroundPipeline& pipeline, StageTimes& stages, ByteSink sink,
            const ResolvedScene& scene)
      : pipeline_(pipeline),
        output_(std::make_shared<Output>(Output{stages, std::move(sink)})),
        row_bytes_(std::size_t{3} * scene.view.width),
        bytes_left_(row_bytes_ * scene.view.height),
        strip_bytes_((target_strip_bytes / row_bytes_ + 2) * row_bytes_),
        strip_(row_bytes_) {
    pipeline_.add_delivery([output = output_, start = png_start(scene)] { output->write(start); });
  }

  void write(const Band& band) {
    for (std::span rgb(band.rgb); !rgb.empty();) {
      const auto part = rgb.first(std::min(rgb.size(), strip_bytes_ - strip_.size()));
      strip_.reserve(strip_bytes_);
      strip_.insert(strip_.end(), part.begin(), part.end());
      rgb = rgb.subspan(part.size());
      bytes_left_ -= part.size();
      if (strip_.size() == strip_bytes_ || bytes_left_ == 0) send_strip();
    }
  }

 private:
  struct Output {
    void write(std::string_view bytes) {
      stages.time(Stage::writing, [&] { sink(bytes); });
    }

    StageTimes& stages;
    ByteSink sink;
    /// The checksum of the strips so far.
    std::uint32_t adler = 1;
  };

  void send_strip() {
    const auto last_row = std::span(strip_).last(row_bytes_);
    auto rows = std::exchange(strip_, std::vector(last_row.begin(), last_row.end()));
    pipeline_.add([output = output_, rows = std::move(rows), row_bytes = row_bytes_,
                   last = bytes_left_ == 0]() -> Delivery {
      StageTimes stages;
      PngStrip strip =
          stages.time(Stage::encoding, [&] { return compress_png_strip(rows, row_bytes); });
      return [output, strip = std::move(strip), stages, last] {
        output->stages += stages;
        output->adler = static_cast<std::uint32_t>(adler32_combine(
            output->adler, strip.adler, static_cast<z_off_t>(strip.filtered_bytes)));
        output->write(strip.chunk);
        if (!last) return;
        output->write(
            png_chunk("IDAT", std::string(empty_final_block) + big_endian(output->adler)) +
            png_chunk("IEND", ""));
      };
    });
  }

  BackgroundPipeline& pipeline_;
  std::shared_ptr<Output> output_;
  std::size_t row_bytes_;
  std::uint64_t bytes_left_;
  /// The size of a full strip, with the row above it.
  std::size_t strip_bytes_;
  std::vector<std::uint8_t> strip_;
};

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

BandSink png_writer(BackgroundPipeline& pipeline, StageTimes& stages, ByteSink sink,
                    const ResolvedScene& scene) {
  return std::bind_front(&PngWriter::write,
                         std::make_shared<PngWriter>(pipeline, stages, std::move(sink), scene));
}

}  // namespace clproof::mandelbrot
