#include "io/png_text.hpp"

#include <clproof/error.hpp>

#include <fmt/core.h>
#include <spng.h>

#include <cstdint>
#include <memory>
#include <vector>

namespace clproof {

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
