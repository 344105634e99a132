#pragma once

#include "core/base/input_file.hpp"

#include <zlib.h>

#include <string>

namespace clproof::options {

/// A file that is unpacked as it is read if it is gzip, whatever its name. Every member is read,
/// and anything else after one is an error, where zlib's own reader would drop it.
class GzipInput : public InputFile {
 public:
  explicit GzipInput(const std::filesystem::path& path);
  ~GzipInput() override;

  using InputFile::read;
  std::size_t read(std::span<char> bytes) override;
  /// Unknown for gzip too.
  std::optional<std::uint64_t> size() const override;

 private:
  /// Gives false at the end of the file.
  bool read_ahead();
  std::size_t unpack(std::span<char> bytes);

  std::string ahead_;
  /// Its input is what is left of `ahead_`, even for a plain file.
  z_stream stream_{};
  bool is_gzip_ = false;
  bool between_members_ = false;
};

}  // namespace clproof::options
