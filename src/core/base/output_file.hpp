#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace clproof {

using ByteSink = std::function<void(std::string_view bytes)>;

/// A file that appears whole or not at all: a temporary file in the same folder is written, then
/// renamed over it. For a hard link, a bind mount or another owner's file, it is copied instead.
/// "-" (standard output), pipes and devices are written directly. Failures throw OutputError.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  virtual ~OutputFile();

  void write(std::string_view bytes);
  ByteSink sink() {
    return [this](std::string_view bytes) { write(bytes); };
  }
  /// Moves the position of the next write. Only a regular file allows that.
  void seek(std::uint64_t offset);
  /// Passes every byte to the file system. With several outputs, flush all before committing any.
  void flush();
  virtual void commit();

  bool is_direct() const { return unfinished_.empty(); }
  /// The temporary file, for a signal handler to remove. It is empty for a direct output.
  const std::filesystem::path& unfinished_path() const { return unfinished_; }

 private:
  void open_unfinished(const std::filesystem::path& path);
  void take_owner_and_mode();
  void copy_into_target() const;
  [[noreturn]] void fail(int error) const;

  std::string name_;
  std::filesystem::path target_;
  std::filesystem::path unfinished_;
  std::FILE* file_ = nullptr;
  bool is_unnamed_ = false;
  bool must_copy_ = false;
};

void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Makes a folder and its parents, unless it is there.
void make_folder(const std::filesystem::path& path);

}  // namespace clproof
