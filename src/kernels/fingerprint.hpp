#pragma once

#include <clproof/error.hpp>
#include "kernels/request.hpp"
#include "kernels/source.hpp"

#include <filesystem>
#include <map>
#include <string>

// A result may be reused only for the same work, so the work must not change while it runs.

namespace clproof {

/// Ties the request to the files as they are now, and gives a hash of all that a result depends on,
/// other than the device and the parameters' values. No path is part of it. If the headers cannot
/// be listed, no two hashes are the same.
std::string pin_request(KernelRequest& request, const KernelFile& file, const std::string& flags);

/// In a worker: proves that what it reads is what a request was tied to.
class PinnedFiles {
 public:
  /// Throws UnusableKernel if the files have changed since `pin_request`.
  PinnedFiles(const KernelRequest& request, const KernelFile& file, const KernelSource& source);

  /// Headers and data are read again for each build, so call this after each.
  void require_unchanged() const;

 private:
  std::map<std::filesystem::path, std::filesystem::file_time_type> times_;
};

}  // namespace clproof
