#pragma once

#include "checks/case.hpp"
#include "checks/runner.hpp"

#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <utility>

namespace clproof {

/// A run's results, each written as it comes, so that a later run can go on from there.
/// docs/formats.md describes the file.
class Journal {
 public:
  /// Reads the file, if there is one. Throws InputError, and leaves it alone, if it is no journal
  /// or is of a run with another seed or other compiler flags.
  Journal(std::filesystem::path path, const RunSettings& settings);

  /// Null unless that case has run on that device and driver.
  const CaseResult* find(const DeviceInfo& device, const std::string& name) const;
  void add(const DeviceInfo& device, const CaseResult& result);

 private:
  std::filesystem::path path_;
  std::ofstream file_;
  std::map<std::pair<std::string, std::string>, CaseResult> results_;
};

}  // namespace clproof
