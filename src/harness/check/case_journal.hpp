#pragma once

#include "harness/check/runner.hpp"
#include "harness/journal.hpp"

#include <filesystem>
#include <map>
#include <string>
#include <utility>

namespace clproof {

/// One device's lines of the journal of `check`.
class CaseJournal {
 public:
  /// Throws InputError if the file is from a run with another seed or other compiler flags.
  CaseJournal(const std::filesystem::path& path, const RunSettings& settings,
              const DeviceInfo& device);

  /// Null unless that case has run on this device and driver, and its result still holds.
  const CaseResult* find(const CaseInfo& info) const;
  void add(const CaseInfo& info, const CaseResult& result);

 private:
  void read(nlohmann::json line, bool had_less_time);

  std::string device_;
  /// How users' kernels are judged: "off", "on" or "strict".
  std::string sanitizer_;
  /// The results, by the case's name and fingerprint.
  std::map<std::pair<std::string, std::string>, CaseResult> results_;
  Journal file_;
};

}  // namespace clproof
