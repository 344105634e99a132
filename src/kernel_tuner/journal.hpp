#pragma once

#include "io/json_lines.hpp"
#include "kernel_tuner/candidate.hpp"

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace clproof {

/// Candidates' results, each written as it comes, so that a later search can go on from there.
/// A `search` is a digest of all that they depend on. docs/formats.md describes the file.
class TuningJournal {
 public:
  /// Reads the file, if there is one. Throws InputError, and leaves it alone, if it is no such
  /// journal.
  explicit TuningJournal(const std::filesystem::path& path);

  std::vector<KernelCandidate> candidates_of(const std::string& search) const;
  void add(const std::string& search, const KernelCandidate& candidate);

 private:
  std::map<std::string, std::vector<KernelCandidate>> candidates_;
  JsonLines file_;
};

}  // namespace clproof
