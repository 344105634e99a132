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

/// If this environment variable is set, TemporaryFolders go in the folder that it names, which is
/// made at first use. Whoever sets it removes that folder, with anything that a killed process
/// left.
inline constexpr const char* temporary_root_variable = "CLPROOF_TEMPORARY_ROOT";

/// A new value for that variable. The folder does not exist yet.
std::filesystem::path new_temporary_root();

}  // namespace clproof
