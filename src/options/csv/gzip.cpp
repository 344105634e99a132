#include "options/csv/gzip.hpp"

#include <clproof/error.hpp>
#include "core/base/file_identity.hpp"

#include <algorithm>
#include <climits>
#include <new>
#include <stdexcept>
#include <utility>

namespace clproof::options {
namespace {

constexpr std::size_t block_bytes = std::size_t{1} << 16U;
constexpr std::string_view gzip_signature = "\x1f\x8b";
// Adding 16 selects gzip's header and trailer.
constexpr int gzip_window_bits = MAX_WBITS + 16;

constexpr std::size_t packed_block_bytes = std::size_t{1} << 20U;

}  // namespace

GzipInput::GzipInput(const std::filesystem::path& path) : InputFile(path) {
  read_ahead();
  is_gzip_ = ahead_.starts_with(gzip_signature);
  if (is_gzip_ && inflateInit2(&stream_, gzip_window_bits) != Z_OK) throw std::bad_alloc();
}

GzipInput::~GzipInput() {
  if (is_gzip_) inflateEnd(&stream_);
}

bool GzipInput::read_ahead() {
  ahead_.resize(block_bytes);
  ahead_.resize(InputFile::read(std::span(ahead_)));
  stream_.next_in = reinterpret_cast<Bytef*>(ahead_.data());
  stream_.avail_in = static_cast<uInt>(ahead_.size());
  return !ahead_.empty();
}

std::size_t GzipInput::read(std::span<char> bytes) {
  if (!is_gzip_) {
    const std::size_t kept =
        ahead_.copy(bytes.data(), bytes.size(), ahead_.size() - stream_.avail_in);
    stream_.avail_in -= static_cast<uInt>(kept);
    return kept + InputFile::read(bytes.subspan(kept));
  }
  const auto damaged = [&] {
    return InputError(name() + " is gzip, but damaged or cut short; get it again");
  };
  std::size_t done = 0;
  while (done < bytes.size()) {
    if (stream_.avail_in == 0 && !read_ahead()) {
      if (between_members_) break;
      throw damaged();
    }
    if (between_members_ && *stream_.next_in != gzip_signature[0]) {
      throw InputError(name() +
                       " has other data after its gzip data; add rows with 'gzip -c >>', or get "
                       "it again");
    }
    const auto room = static_cast<uInt>(std::min<std::size_t>(bytes.size() - done, UINT_MAX));
    stream_.next_out = reinterpret_cast<Bytef*>(&bytes[done]);
    stream_.avail_out = room;
    const int status = inflate(&stream_, Z_NO_FLUSH);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status != Z_OK && status != Z_STREAM_END) throw damaged();
    done += room - stream_.avail_out;
    between_members_ = status == Z_STREAM_END;
    if (between_members_) inflateReset(&stream_);
  }
  return done;
}

std::optional<std::uint64_t> GzipInput::size() const {
  return is_gzip_ ? std::nullopt : InputFile::size();
}

GzipOutput::GzipOutput(const std::filesystem::path& path, ByteSink sink) : sink_(std::move(sink)) {
  if (extension_of(path) != ".gz") return;
  stream_ = std::make_unique<isal_zstream>();
  workspace_.resize(ISAL_DEF_LVL1_DEFAULT);
  packed_.resize(packed_block_bytes);
  isal_deflate_init(stream_.get());
  stream_->gzip_flag = IGZIP_GZIP;
  stream_->level = 1;
  stream_->level_buf = workspace_.data();
  stream_->level_buf_size = ISAL_DEF_LVL1_DEFAULT;
}

void GzipOutput::compress(std::string_view bytes) {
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
  if (!stream_) return;
  stream_->end_of_stream = 1;
  while (stream_->internal_state.state != ZSTATE_END) compress("");
}

}  // namespace clproof::options
