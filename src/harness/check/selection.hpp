#pragma once

#include "harness/check/suite.hpp"

#include <cstddef>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace clproof {

struct Selection {
  /// All cases, if this and `own` are empty.
  std::vector<std::string> patterns;
  std::vector<std::string> excluded;
  /// Only each suite's sample, and at least one case for each pattern.
  bool quick = false;
  /// Also the sweeps that extend the chosen cases.
  bool exhaustive = false;
  /// Which part to run, from 1 to `shards`.
  std::size_t shard = 1;
  std::size_t shards = 1;
  /// The user's own cases, which are chosen unless they are excluded.
  std::vector<CaseInfo> own;
};

/// Only suites that a pattern could match are made. A pattern that matches no case throws
/// InputError, and so does excluding them all; a shard may be empty.
std::vector<CaseInfo> select_cases(const Selection& selection, std::span<const SuiteEntry> suites);

/// The names and globs in a file that has one on each line. Throws InputError if it has none.
std::vector<std::string> read_case_list(const std::filesystem::path& path);

/// The numbered cases that follow those of a selection, for a search that goes on.
class FurtherCases {
 public:
  /// Throws InputError if the selection has no numbered case.
  FurtherCases(const Selection& selection, std::span<const SuiteEntry> suites);

  /// Each series keeps its share of them, and each shard gets other ones.
  std::vector<CaseInfo> next(std::size_t count);

 private:
  /// The last case so far of each series.
  std::map<std::string, CaseInfo> series_;
  /// Whose turn it is to give a case.
  std::vector<std::string> turns_;
  std::size_t given_ = 0;
  Selection selection_;
};

}  // namespace clproof
