#pragma once

#include <clproof/program.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

// Built programs in files: those that users save, and the cache.

namespace clproof {

/// A 128-bit hash, in hexadecimal.
std::string digest(std::string_view bytes);

/// All that must match for a driver's binary to be usable.
struct ProgramIdentity {
  ProgramIdentity(const DeviceInfo& info, std::string source_digest);

  /// The name of the cache entry for this program when built with `flags`.
  std::string cache_name(std::string_view flags) const;

  std::string device;
  std::string driver;
  std::string source;
};

struct ProgramFile {
  /// The kernels' signatures on one line, which may be empty.
  std::string signatures;
  std::string binary;
};

void write_program_file(const std::filesystem::path& path, const ProgramIdentity& identity,
                        const ProgramFile& file);

/// Throws InputError if the file is damaged or has another identity, because
/// drivers may crash on a binary that is not theirs.
ProgramFile read_program_file(const std::filesystem::path& path, const ProgramIdentity& identity);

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
