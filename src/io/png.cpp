#include "io/png.hpp"

#include <clproof/error.hpp>

#include <fmt/core.h>
#include <spng.h>

#include <utility>
#include <vector>

namespace clproof {

PngWriter::PngWriter(ByteSink sink, std::uint32_t width, std::uint32_t height,
                     const std::string& keyword, std::string text)
    : sink_(std::move(sink)),
      row_bytes_(std::size_t{3} * width),
      text_(std::move(text)),
      context_(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free) {
  spng_ctx* context = context_.get();
  const auto write = [](spng_ctx* /*context*/, void* self, void* bytes, std::size_t size) -> int {
    auto& writer = *static_cast<PngWriter*>(self);
    try {
      writer.sink_({static_cast<const char*>(bytes), size});
      return 0;
    } catch (...) {
      writer.failure_ = std::current_exception();
      return SPNG_IO_ERROR;
    }
  };
  check(spng_set_png_stream(context, write, this));
  spng_ihdr header{width, height, 8, SPNG_COLOR_TYPE_TRUECOLOR};
  check(spng_set_ihdr(context, &header));
  check(spng_set_srgb(context, 0));
  spng_text chunk{.type = SPNG_TEXT, .length = text_.size(), .text = text_.data()};
  keyword.copy(chunk.keyword, sizeof chunk.keyword - 1);
  check(spng_set_text(context, &chunk, 1));
  // Compressing is slower than rendering, so these favour speed over size.
  check(spng_set_option(context, SPNG_IMG_COMPRESSION_LEVEL, 2));
  check(spng_set_option(context, SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_UP));
  check(spng_encode_image(context, nullptr, 0, SPNG_FMT_PNG,
                          SPNG_ENCODE_PROGRESSIVE | SPNG_ENCODE_FINALIZE));
}

void PngWriter::write(std::span<const std::uint8_t> rgb) {
  for (std::size_t start = 0; start < rgb.size(); start += row_bytes_) {
    check(spng_encode_row(context_.get(), &rgb[start], row_bytes_));
  }
}

void PngWriter::check(int status) const {
  if (failure_) std::rethrow_exception(failure_);
  if (status != 0 && status != SPNG_EOI) {
    throw OutputError(fmt::format("cannot make the PNG: {}", spng_strerror(status)));
  }
}

std::optional<std::string> read_png_text(std::string_view start, std::string_view keyword) {
  constexpr std::size_t most_bytes = std::size_t{4} << 20U;  // Compressed text may expand.
  const std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> context(spng_ctx_new(0), spng_ctx_free);
  spng_set_chunk_limits(context.get(), most_bytes, 4 * most_bytes);
  spng_set_png_buffer(context.get(), start.data(), start.size());
  std::uint32_t count = 0;
  const int status = spng_get_text(context.get(), nullptr, &count);
  if (status == SPNG_ECHUNKAVAIL) return std::nullopt;
  std::vector<spng_text> chunks(count);
  if (status != 0 || spng_get_text(context.get(), chunks.data(), &count) != 0) {
    throw InputError(fmt::format("it is a damaged PNG ({})", spng_strerror(status)));
  }
  for (const spng_text& chunk : chunks) {
    if (chunk.keyword == keyword && chunk.text != nullptr) return chunk.text;
  }
  return std::nullopt;
}

}  // namespace clproof
