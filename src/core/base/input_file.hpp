#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>

namespace clproof {

/// A file read from start to end; "-" is standard input. Failures throw InputError.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  virtual ~InputFile() = default;

  /// The next `bytes` bytes, or fewer at the end.
  std::string read(std::size_t bytes);
  /// Fills `bytes`, and returns how many were read.
  virtual std::size_t read(std::span<char> bytes);
  /// The size in bytes, which a pipe does not have.
  virtual std::optional<std::uint64_t> size() const;
  /// The name as messages should show it.
  const std::string& name() const { return name_; }

 private:
  /// Throws with the cause that `errno` gives.
  [[noreturn]] void fail() const;

  std::string name_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

/// Reads a whole file. One over `limit_mib` MiB is refused.
std::string read_file(const std::filesystem::path& path, std::size_t limit_mib);

/// As `read_file`, for UTF-8 text. It removes any byte order mark.
std::string read_text_file(const std::filesystem::path& path, std::size_t limit_mib);

/// Removes the byte order mark from the start of a file's text, and refuses what is not text.
void require_text(std::string& start, const std::string& name);

}  // namespace clproof
