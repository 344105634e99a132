#pragma once

#include <string>
#include <utility>
#include <vector>

namespace clproof {

/// PoCL 3 splits an -I folder at its spaces, even in quotes. For as long as this lasts, it gives
/// each such folder a name that has none.
class FolderAliases {
 public:
  explicit FolderAliases(const std::string& flags);
  FolderAliases(const FolderAliases&) = delete;
  FolderAliases& operator=(const FolderAliases&) = delete;
  ~FolderAliases();

  const std::string& flags() const { return flags_; }
  /// A build log with the folders' own names.
  std::string restore(std::string log) const;

 private:
  std::string flags_;
  /// Each folder's open descriptor, and its path.
  std::vector<std::pair<int, std::string>> folders_;
};

}  // namespace clproof
