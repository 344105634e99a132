#pragma once

#include "checks/case.hpp"

#include <filesystem>
#include <string>
#include <vector>

namespace clproof {

/// Failures that are already known. docs/checking.md gives the format.
class Expectations {
 public:
  Expectations() = default;
  /// Throws InputError, naming the line, for a malformed file.
  explicit Expectations(const std::filesystem::path& path);

  /// Whether a result is a known failure.
  bool excuses(const CaseResult& result, const DeviceInfo& device) const;
  /// Whether a result passed, but was expected to fail every time.
  bool is_unexpected_pass(const CaseResult& result, const DeviceInfo& device) const;

 private:
  struct Entry {
    std::string driver = "*";
    std::string cases;
    /// Any failure, if empty.
    std::vector<CaseStatus> statuses;
  };

  static bool covers(const Entry& entry, const CaseResult& result, const DeviceInfo& device);

  std::vector<Entry> entries_;
};

}  // namespace clproof
