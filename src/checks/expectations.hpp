#pragma once

#include "checks/case.hpp"

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clproof {

/// Failures that are already known. docs/checking.md gives the format.
class Expectations {
 public:
  Expectations() = default;
  /// Throws InputError, naming the line, for a malformed file.
  explicit Expectations(const std::filesystem::path& path);
  Expectations(std::string_view text, const std::string& file_name);

  /// The comment on the line that excuses a result, if one does. The comment may be empty.
  std::optional<std::string> note_on(const CaseResult& result, const DeviceInfo& device) const;
  bool excuses(const CaseResult& result, const DeviceInfo& device) const {
    return note_on(result, device).has_value();
  }
  /// Whether a result passed, but was expected to fail every time.
  bool is_unexpected_pass(const CaseResult& result, const DeviceInfo& device) const;

  /// As it was read.
  const std::string& text() const { return text_; }

 private:
  struct Entry {
    std::string driver = "*";
    std::string cases;
    /// Any failure, if empty.
    std::vector<CaseStatus> statuses;
    std::string note;
  };

  static Entry parse_entry(const std::vector<std::string>& words);
  static bool covers(const Entry& entry, const CaseResult& result, const DeviceInfo& device);

  std::string text_;
  std::vector<Entry> entries_;
};

/// The faults of real drivers that ship with clproof, from examples/known-failures.txt.
const Expectations& known_faults();

/// The start of an expectations file, and a part of one that excuses a device's failures.
inline constexpr std::string_view expectations_header = "version 1\n";
std::string expectations_text(const DeviceInfo& device, std::span<const CaseResult> results);

}  // namespace clproof
