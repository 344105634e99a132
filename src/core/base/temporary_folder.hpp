#pragma once

#include <sys/types.h>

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

/// A process that outlives this one, to remove the temporary folders that this one or its workers
/// could not, because they were killed. Make it before any thread that reads the environment or
/// takes a lock.
class Janitor {
 public:
  Janitor();
  Janitor(const Janitor&) = delete;
  Janitor& operator=(const Janitor&) = delete;
  /// Waits until it has cleaned up.
  ~Janitor();

 private:
  pid_t id_ = -1;
  int socket_ = -1;
};

}  // namespace clproof
