#pragma once

#include <cstddef>
#include <functional>
#include <set>
#include <string>

namespace clproof {

/// Counts the sites where an edit applies, and has it change `count` of them, from `first` on.
struct Sites {
  bool take() { return seen++ - first < count; }

  std::size_t first = 0;
  std::size_t count = 0;
  std::size_t seen = 0;
};

/// Finds which edits a failing kernel can take and still fail, in as few builds as it can. Its
/// user keeps the kernel, which may be a tree or a text.
class EditSearch {
 public:
  /// Makes an edit at some sites of a copy of the kernel. If the copy is valid, new and still
  /// fails, it becomes the kernel, and this gives true. It may throw Cancelled.
  using Step = std::function<bool(Sites&)>;

  explicit EditSearch(std::function<bool()> has_time) : has_time_(std::move(has_time)) {}

  /// Goes through the sites once, and says whether any step was kept. After a stop it only
  /// returns, so that the kernel so far is not lost.
  bool apply(const Step& step);

  /// True only the first time that it gets a kernel's text.
  bool is_new(const std::string& text) {
    return tried_.insert(std::hash<std::string>()(text)).second;
  }

 private:
  std::function<bool()> has_time_;
  std::set<std::size_t> tried_;
  bool is_cancelled_ = false;
};

}  // namespace clproof
