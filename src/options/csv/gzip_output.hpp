#pragma once

#include "core/base/output_file.hpp"

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

struct isal_zstream;  // NOLINT(readability-identifier-naming): ISA-L's name

namespace clproof::options {

/// Compresses bytes as they come, into one gzip member.
class GzipOutput {
 public:
  explicit GzipOutput(ByteSink sink);
  GzipOutput(const GzipOutput&) = delete;
  GzipOutput& operator=(const GzipOutput&) = delete;
  ~GzipOutput();

  void write(std::string_view bytes);
  /// Without it, a reader finds the data cut short.
  void finish();

 private:
  ByteSink sink_;
  std::unique_ptr<isal_zstream> stream_;
  std::vector<std::uint8_t> workspace_;
  std::vector<std::uint8_t> packed_;
};

}  // namespace clproof::options
