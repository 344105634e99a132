#pragma once

#include <string>
#include <utility>
#include <vector>

namespace clproof {

/// PoCL 3 cannot search an -I folder that is in quotes and has a space or an apostrophe. For as
/// long as this lasts, it gives each such folder a name that needs no quotes.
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
