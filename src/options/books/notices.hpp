#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace clproof::options {

/// Messages for the user about a book, one line each.
struct Notices {
  /// Where the book contradicts itself or a flag. Each names the cause, and the flag to give.
  std::vector<std::string> warnings;
  /// Choices that are probably right, but that the user might not expect.
  std::vector<std::string> notes;

  template <class... Args>
  void warn(fmt::format_string<Args...> format, Args&&... args) {
    warnings.push_back(fmt::format(format, std::forward<Args>(args)...));
  }
  template <class... Args>
  void note(fmt::format_string<Args...> format, Args&&... args) {
    notes.push_back(fmt::format(format, std::forward<Args>(args)...));
  }
};

/// The rows of an `inconsistent` finding have no results.
enum class Severity { note, warning, inconsistent };

/// What rows have shown. However long the book is, a topic gets one message: that of its first row.
class Findings {
 public:
  /// `topic` must be a literal. `describe` is called only if it is new.
  template <class Describe>
  void add(Severity severity, std::string_view topic, std::uint64_t rows,
           const Describe& describe) {
    const auto is_same = [&](const Finding& each) {
      return each.severity == severity && each.topic == topic;
    };
    auto found = std::ranges::find_if(findings_, is_same);
    if (found == findings_.end()) found = findings_.insert(found, {severity, topic, describe()});
    found->rows += rows;
  }
  void add(const Findings& later);

  /// Why the rows of this topic are inconsistent.
  std::string cause_of(std::string_view topic) const;
  /// A message follows the count of its rows, unless that is 0.
  void report(Notices& notices) const;

 private:
  struct Finding {
    Severity severity;
    std::string_view topic;
    std::string message;
    std::uint64_t rows = 0;
  };
  std::vector<Finding> findings_;
};

}  // namespace clproof::options
