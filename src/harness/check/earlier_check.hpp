#pragma once

#include "harness/check/case.hpp"

#include <filesystem>
#include <map>
#include <memory>

namespace clproof {

/// One device's results in a saved report, to compare a run with.
class EarlierCheck {
 public:
  struct Entry {
    /// For a flaky case, the status that it failed with.
    ResultStatus status = ResultStatus::pass;
    bool is_flaky = false;
    /// What its failure must stay within. A report of release 0.2 gives none.
    FailureProfile limits;
  };

  EarlierCheck(std::map<std::string, Entry> entries, bool has_same_seed)
      : entries_(std::move(entries)), has_same_seed_(has_same_seed) {}

  /// Whether it is a failure that the case had before, and is no worse.
  bool excuses(const CaseResult& result) const;
  /// Fills in the result's `change`.
  void compare(CaseResult& result) const;

 private:
  const Entry* entry_for(const CaseResult& result) const;

  std::map<std::string, Entry> entries_;
  bool has_same_seed_;
};

/// What `clproof check --json` printed.
class SavedCheck {
 public:
  /// Throws InputError, naming the file, if it is no such report.
  explicit SavedCheck(const std::filesystem::path& path);

  std::uint64_t seed() const { return seed_; }
  /// The results of the report's only device, or else of the one with that name, for a run with
  /// that seed. Throws InputError if there is none.
  EarlierCheck results_for(const DeviceInfo& device, std::uint64_t seed) const;

 private:
  struct Results {
    std::string device;
    std::map<std::string, EarlierCheck::Entry> entries;
  };

  std::filesystem::path path_;
  std::uint64_t seed_ = default_check_seed;
  std::vector<Results> devices_;
};

}  // namespace clproof
