#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace clproof {

using ByteSink = std::function<void(std::string_view bytes)>;

/// A file that appears whole or not at all: a hidden neighbour is written, then renamed.
/// "-" (standard output), pipes and devices are written directly. Failures throw OutputError.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  ByteSink sink() {
    return [this](std::string_view bytes) { write(bytes); };
  }
  /// The next write goes to this place. Only a plain file allows that.
  void seek(std::uint64_t offset);
  /// Gets every byte to the file system. With several outputs, flush all before committing any.
  void flush();
  void commit();

  /// What a signal handler must remove; empty when written directly.
  const std::filesystem::path& unfinished_path() const { return unfinished_; }

 private:
  void open_unfinished(const std::filesystem::path& path);
  [[noreturn]] void fail(int error) const;

  std::string name_;
  std::filesystem::path target_;
  std::filesystem::path unfinished_;
  std::FILE* file_ = nullptr;
};

bool is_stdout(const std::filesystem::path& path);

/// Throws InputError if two outputs are one file. Empty paths are passed over.
void require_different_files(std::initializer_list<std::filesystem::path> paths);

void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Makes a folder and its parents, unless it is there.
void make_folder(const std::filesystem::path& path);

}  // namespace clproof
