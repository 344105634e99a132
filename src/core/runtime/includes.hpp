#pragma once

#include "core/base/temporary_folder.hpp"
#include "core/runtime/compiler_options.hpp"

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The driver's own preprocessor includes the headers. clproof only lists the files that it could
// read, so that caches, journals and reproducers know what a program was made from.

namespace clproof {

/// The limit on a kernel's source with its headers.
inline constexpr std::size_t max_source_mib = 64;

std::string read_source_file(const std::filesystem::path& path);

/// Makes a compiler's messages name this file and line for what follows.
std::string line_marker(const std::filesystem::path& path, std::size_t line);

/// Whether `text` has a directive that could read another file.
bool may_include_headers(std::string_view text);

/// A source that includes the file, so that the compiler looks for headers beside it.
std::string include_directive(const std::filesystem::path& path);

struct Headers {
  /// Every file that a directive names, even in a comment or a branch that is not compiled.
  std::vector<std::filesystem::path> files;
  /// A hash of their contents and of which were not found. No path is part of it.
  std::string digest;
  /// Whether some directive names a file that is in none of the folders.
  bool has_missing = false;
  /// Whether some name is in several folders, so that the order of the search matters.
  bool has_ambiguous_name = false;
  /// False if only a preprocessor could tell what a directive names, as when macros build the name.
  bool is_complete = true;
};

/// Throws InputError for over 4,096 files, or over 64 MiB.
Headers headers_of(std::string_view source, const CompilerOptions& options);

/// A first line for the source. Some drivers cache a program by its text and options alone, and
/// would miss a change in a header. If the headers are not `known`, no two such lines are the same.
std::string digest_comment(const Headers& headers, bool known);

/// The headers' digest, if the source is just a `digest_comment` of known headers and an
/// `include_directive`.
std::optional<std::string> stated_digest(std::string_view source);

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
