#pragma once

#include <fmt/core.h>

#include <string>
#include <utility>
#include <vector>

namespace clproof::options {

/// Messages for the user about a book, one line each.
struct Notices {
  /// Signs that results may be wrong. Each names its likely cause, and the flag that corrects it.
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

}  // namespace clproof::options
