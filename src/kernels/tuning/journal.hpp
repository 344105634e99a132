#pragma once

#include "core/formats/json_lines.hpp"
#include "kernels/tuning/candidate.hpp"

#include <filesystem>
#include <map>
#include <optional>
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

  /// `timeout` is the user's, if there is one. A candidate that ran out of time is left out, unless
  /// it had at least that long.
  std::vector<KernelCandidate> candidates_of(const std::string& search,
                                             std::optional<double> timeout) const;
  void add(const std::string& search, const KernelCandidate& candidate,
           std::optional<double> timeout);

 private:
  struct Line {
    KernelCandidate candidate;
    /// 0 for the default.
    double timeout = 0;
  };

  /// By search.
  std::map<std::string, std::vector<Line>> lines_;
  JsonLines file_;
};

}  // namespace clproof
