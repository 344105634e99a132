#pragma once

#include <filesystem>

namespace clproof {

/// A new private folder, removed with all that it holds. Failure throws OutputError.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// Makes this process and its children put their TemporaryFolders in one parent folder, and gives
/// its path. Removing that also removes the folders of workers that were killed. It is created at
/// first use. It sets an environment variable, so call it before other threads read any.
std::filesystem::path choose_temporary_root();

}  // namespace clproof
