#include "mandelbrot/pictures/png_writer.hpp"

#include "mandelbrot/pictures/png_encoder.hpp"

#include <algorithm>
#include <utility>

namespace clproof {
namespace {

// Within a core's cache, and large beside deflate's 32 KiB of history.
constexpr std::size_t usual_strip_bytes = std::size_t{1} << 19U;

}  // namespace

struct PngWriter::Output {
  void write(std::string_view bytes) {
    stages.time(Stage::writing, [&] { sink(bytes); });
  }

  StageTimes& stages;
  ByteSink sink;
  PngAssembler assembler;
};

PngWriter::PngWriter(BackgroundPipeline& pipeline, StageTimes& stages, ByteSink sink,
                     std::uint32_t width, std::uint32_t height, std::string_view keyword,
                     std::string_view text)
    : pipeline_(pipeline),
      output_(std::make_shared<Output>(Output{stages, std::move(sink)})),
      row_bytes_(std::size_t{3} * width),
      bytes_left_(row_bytes_ * height),
      strip_bytes_((usual_strip_bytes / row_bytes_ + 2) * row_bytes_),
      strip_(row_bytes_) {
  pipeline_.add_delivery(
      [output = output_, start = PngAssembler::start(width, height, keyword, text)] {
        output->write(start);
      });
}

void PngWriter::write(std::span<const std::uint8_t> rgb) {
  while (!rgb.empty()) {
    const auto part = rgb.first(std::min(rgb.size(), strip_bytes_ - strip_.size()));
    strip_.reserve(strip_bytes_);
    strip_.insert(strip_.end(), part.begin(), part.end());
    rgb = rgb.subspan(part.size());
    bytes_left_ -= part.size();
    if (strip_.size() == strip_bytes_ || bytes_left_ == 0) send_strip();
  }
}

void PngWriter::send_strip() {
  const auto last_row = std::span(strip_).last(row_bytes_);
  auto rows = std::exchange(strip_, std::vector(last_row.begin(), last_row.end()));
  pipeline_.add([output = output_, rows = std::move(rows), row_bytes = row_bytes_,
                 last = bytes_left_ == 0]() -> Delivery {
    StageTimes stages;
    PngStrip strip =
        stages.time(Stage::encoding, [&] { return compress_png_strip(rows, row_bytes); });
    return [output, strip = std::move(strip), stages, last] {
      output->stages += stages;
      output->write(output->assembler.next(strip));
      if (last) output->write(output->assembler.end());
    };
  });
}

}  // namespace clproof
