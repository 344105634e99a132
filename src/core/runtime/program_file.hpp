#pragma once

#include <clproof/device.hpp>

#include <filesystem>
#include <string>
#include <string_view>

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

}  // namespace clproof
