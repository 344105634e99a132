#pragma once

#include "kernels/request.hpp"

#include <filesystem>
#include <map>
#include <string>

// A journal's result may be reused only for the same work, so the work has a hash, and must not
// change while it runs. Stored journals hold these hashes, so they must stay as they are.

namespace clproof::kernels {

/// A hash of the description, and of its code, headers and data as they are now.
std::string digest_of_contents(const KernelDescription& description, const KernelSource& source);

/// A hash of all that a result depends on, other than the device and the parameters' values. The
/// request must have its `contents_digest`. No path is part of the hash. If the headers cannot be
/// listed, no two hashes are the same.
std::string fingerprint_of(const KernelRequest& request, const KernelSource& source);

/// Proves that the files that a worker reads are those that a request's `contents_digest` is of.
class PinnedFiles {
 public:
  /// Throws UnusableKernel if they are not.
  PinnedFiles(const KernelRequest& request, const KernelSource& source);

  /// Headers and data are read again for each build, so call this after each.
  void require_unchanged() const;

 private:
  std::map<std::filesystem::path, std::filesystem::file_time_type> times_;
};

}  // namespace clproof::kernels
