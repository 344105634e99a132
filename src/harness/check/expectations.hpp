#pragma once

#include "harness/check/earlier_check.hpp"

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clproof {

/// Failures that are already known. docs/driver/checking.md gives the format.
class Expectations {
 public:
  Expectations() = default;
  /// Throws InputError, naming the line, for a malformed file.
  explicit Expectations(const std::filesystem::path& path);
  Expectations(std::string_view text, const std::string& file_name);

  /// The comment on the line that excuses a result, if one does. The comment may be empty.
  std::optional<std::string> note_on(const CaseResult& result, const DeviceInfo& device) const;
  bool excuses(const CaseResult& result, const DeviceInfo& device) const {
    return (earlier && earlier->excuses(result)) || note_on(result, device).has_value();
  }
  /// Fills in what this list and `known_faults` say of a result.
  void annotate(CaseResult& result, const DeviceInfo& device) const;

  /// The file's contents.
  const std::string& text() const { return text_; }

  /// Optional: an earlier run, whose failures are excused too.
  std::shared_ptr<const EarlierCheck> earlier;

 private:
  struct Entry {
    bool lists(ResultStatus status) const;
    /// Whether it is for that case, kernel and device.
    bool covers(const CaseResult& result, const DeviceInfo& device) const;
    /// Empty if it excuses the failure.
    std::vector<std::string> excesses(const CaseResult& result) const;

    std::string driver = "*";
    std::string cases;
    /// Any failure, if empty.
    std::vector<ResultStatus> statuses;
    /// The seeds whose generated kernels it is for.
    ValueSet seeds;
    FailureProfile limits;
    std::string note;
  };

  static Entry parse_entry(std::string_view line, int version);
  /// For a failure that lines name but do not excuse: how it exceeds the nearest of them.
  std::optional<std::string> excess_of(const CaseResult& result, const DeviceInfo& device) const;
  /// Whether a result passed, but was expected to fail every time.
  bool is_unexpected_pass(const CaseResult& result, const DeviceInfo& device) const;

  std::string text_;
  std::vector<Entry> entries_;
};

/// The faults of real drivers that ship with clproof, from examples/known-failures.txt.
const Expectations& known_faults();

/// The start of an expectations file, and a part of one that excuses a device's failures.
inline constexpr std::string_view expectations_header = "version 2\n";
std::string expectations_text(const DeviceInfo& device, std::span<const CaseResult> results);

}  // namespace clproof
