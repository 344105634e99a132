#pragma once

#include <clproof/program.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace clproof {

/// A hash of a program's text. For a file with headers it covers them, and not the file's path.
std::string source_digest(std::string_view source);

/// One program's place in the cache of built programs. The cache only saves time, so no failure to
/// read or write it is an error.
class CacheEntry {
 public:
  /// Entries with different `tag`s are kept apart. The other arguments must outlive this.
  CacheEntry(const Context& context, std::string_view source, const BuildOptions& options,
             std::string_view tag = "");

  std::optional<Program> load() const;
  void store(const Program& program) const;

 private:
  const Context& context_;
  std::string_view source_;
  const BuildOptions& options_;
  /// The path is empty for a program that cannot be cached.
  std::filesystem::path path_;
};

}  // namespace clproof
