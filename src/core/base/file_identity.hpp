#pragma once

#include <filesystem>
#include <optional>
#include <string>

// One file can have many names: links, /dev/stdout, /dev/fd/1. Here "-" is standard output.

namespace clproof {

/// The extension with its dot, in lower case.
std::string extension_of(const std::filesystem::path& path);

/// Where writing to `path` goes, even if that file is not there yet. It stops at /proc/self/fd.
std::filesystem::path link_target(const std::filesystem::path& path);

inline std::string path_of_descriptor(int descriptor) {
  return "/proc/self/fd/" + std::to_string(descriptor);
}

/// The descriptor of this process that a path such as /dev/stderr or /proc/self/fd/3 stands for.
std::optional<int> descriptor_named(const std::filesystem::path& path);

/// Whether both are one file, or will be once it is made. /dev/null is never the same as anything.
bool is_same_file(const std::filesystem::path& first, const std::filesystem::path& second);

bool is_stdout(const std::filesystem::path& path);

/// Returns `path`. Throws InputError if it names a descriptor that this process did not inherit,
/// because that would be one of clproof's own files.
std::filesystem::path require_inherited(const std::filesystem::path& path);

}  // namespace clproof
