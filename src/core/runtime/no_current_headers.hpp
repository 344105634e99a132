#pragma once

#include "core/base/temporary_folder.hpp"

#include <filesystem>
#include <optional>
#include <string_view>

namespace clproof {

/// Drivers also look for headers in the current folder, and PoCL does so first. While this lasts,
/// that folder is empty, so a source means the same wherever it is built. It affects the whole
/// process, so it is only for a worker.
class NoCurrentHeaders {
 public:
  explicit NoCurrentHeaders(std::string_view source);
  ~NoCurrentHeaders();

 private:
  std::optional<TemporaryFolder> empty_;
  std::filesystem::path before_;
  /// The first folder may have been removed.
  std::error_code ignored_;
};

}  // namespace clproof
