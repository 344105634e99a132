#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace clproof {

using ByteSink = std::function<void(std::string_view bytes)>;

/// A file that appears whole or not at all: a neighbour is written, then renamed over it. Where
/// that would split a hard link, change the owner or meet a bind mount, the neighbour is copied
/// into it.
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
  /// The next write goes to this place. Only a plain file allows that.
  void seek(std::uint64_t offset);
  /// Gets every byte to the file system. With several outputs, flush all before committing any.
  void flush();
  virtual void commit();

  bool is_direct() const { return unfinished_.empty(); }
  /// What a signal handler must remove; empty when written directly.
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
