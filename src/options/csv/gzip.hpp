#pragma once

#include "core/base/input_file.hpp"
#include "core/base/output_file.hpp"

#include <isa-l/igzip_lib.h>
#include <zlib.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace clproof::options {

/// A file that is unpacked as it is read if it is gzip, whatever its name. Every member is read,
/// and anything else after one is an error, where zlib's own reader would drop it.
class GzipInput : public InputFile {
 public:
  explicit GzipInput(const std::filesystem::path& path);
  ~GzipInput() override;

  using InputFile::read;
  std::size_t read(std::span<char> bytes) override;
  /// The size of gzip data is unknown.
  std::optional<std::uint64_t> size() const override;

 private:
  /// Returns false at the end of the file.
  bool read_ahead();

  std::string ahead_;
  /// Its input is what is left of `ahead_`, even for a plain file.
  z_stream stream_{};
  bool is_gzip_ = false;
  bool between_members_ = false;
};

/// Passes bytes on to a file's sink, compressed as one gzip member if the file is named *.gz.
class GzipOutput {
 public:
  GzipOutput(const std::filesystem::path& path, ByteSink sink);

  ByteSink sink() {
    return [this](std::string_view bytes) { stream_ ? compress(bytes) : sink_(bytes); };
  }
  /// Writes the end of the gzip data, without which a reader finds it cut short.
  void finish();

 private:
  void compress(std::string_view bytes);

  ByteSink sink_;
  std::unique_ptr<isal_zstream> stream_;
  std::vector<std::uint8_t> workspace_;
  std::vector<std::uint8_t> packed_;
};

}  // namespace clproof::options
