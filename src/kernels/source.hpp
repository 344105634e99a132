#pragma once

#include "core/runtime/includes.hpp"
#include "kernels/description/description.hpp"

// What a kernel is compiled from. A journal's result may be reused only for the same work, so the
// files have a hash, and must not change while it runs.

namespace clproof::kernels {

/// The text and options that a driver is given to compile, and the headers that those may read.
struct KernelSource {
  /// `flags` are the compiler options of the whole run, whose -I folders are searched too.
  KernelSource(const KernelDescription& description, const std::string& flags);

  std::string text;
  std::string options;
  Headers headers;
};

/// A hash of the description, and of its code, headers and data as they are now. Stored journals
/// hold it, so it must stay as it is.
std::string digest_of_contents(const KernelDescription& description, const KernelSource& source);

/// Proves that the files that a worker reads are those that the caller hashed, if it did.
class PinnedFiles {
 public:
  /// Throws UnusableKernel if they are not.
  PinnedFiles(const KernelDescription& description, const KernelSource& source,
              const std::string& contents_digest);

  /// Headers and data are read again for each build, so call this after each.
  void require_unchanged() const;

 private:
  std::map<std::filesystem::path, std::filesystem::file_time_type> times_;
};

}  // namespace clproof::kernels
