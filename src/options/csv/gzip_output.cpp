#include "options/csv/gzip_output.hpp"

#include <isa-l/igzip_lib.h>

#include <stdexcept>
#include <utility>

namespace clproof::options {
namespace {

constexpr std::size_t packed_block_bytes = std::size_t{1} << 20U;

}  // namespace

GzipOutput::GzipOutput(ByteSink sink)
    : sink_(std::move(sink)),
      stream_(std::make_unique<isal_zstream>()),
      workspace_(ISAL_DEF_LVL1_DEFAULT),
      packed_(packed_block_bytes) {
  isal_deflate_init(stream_.get());
  stream_->gzip_flag = IGZIP_GZIP;
  stream_->level = 1;
  stream_->level_buf = workspace_.data();
  stream_->level_buf_size = ISAL_DEF_LVL1_DEFAULT;
}

GzipOutput::~GzipOutput() = default;

void GzipOutput::write(std::string_view bytes) {
  do {
    const std::string_view part = bytes.substr(0, UINT32_MAX);
    stream_->next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(part.data()));
    stream_->avail_in = static_cast<std::uint32_t>(part.size());
    stream_->next_out = packed_.data();
    stream_->avail_out = packed_block_bytes;
    if (isal_deflate(stream_.get()) != COMP_OK) throw std::runtime_error("cannot compress to gzip");
    sink_({reinterpret_cast<const char*>(packed_.data()), packed_block_bytes - stream_->avail_out});
    bytes.remove_prefix(part.size() - stream_->avail_in);
  } while (!bytes.empty());
}

void GzipOutput::finish() {
  stream_->end_of_stream = 1;
  while (stream_->internal_state.state != ZSTATE_END) write("");
}

}  // namespace clproof::options
