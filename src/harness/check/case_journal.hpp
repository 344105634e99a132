#pragma once

#include "core/formats/json_lines.hpp"
#include "harness/check/case.hpp"
#include "harness/check/runner.hpp"

#include <array>
#include <filesystem>
#include <map>
#include <string>

namespace clproof {

/// A run's results, each written as it comes, so that a later run can go on from there.
/// docs/formats.md describes the file.
class Journal {
 public:
  /// Reads the file, if there is one. Throws InputError, and leaves it alone, if it is no journal
  /// or is of a run with another seed or other compiler flags.
  Journal(const std::filesystem::path& path, const RunSettings& settings);

  /// Null unless that case has run on that device and driver, and its result still holds.
  const CaseResult* find(const DeviceInfo& device, const CaseInfo& info) const;
  void add(const DeviceInfo& device, const CaseInfo& info, const CaseResult& result);

 private:
  void read(nlohmann::json line);

  double timeout_;
  /// By device, case and fingerprint.
  std::map<std::array<std::string, 3>, CaseResult> results_;
  JsonLines file_;
};

}  // namespace clproof
