#pragma once

#include "harness/plan/plan.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <set>
#include <string>

namespace clproof {

/// What a kernel is made of, such as "a barrier in a loop".
struct Constructs {
  /// Whether a kernel with these is likely to show the same fault as one with `other`.
  bool explain(const Constructs& other) const {
    return major == other.major &&
           std::includes(other.minor.begin(), other.minor.end(), minor.begin(), minor.end());
  }

  std::string text() const {
    std::string list;
    for (const std::set<std::string>& names : {major, minor}) {
      for (const std::string& name : names) list += (list.empty() ? "" : ", ") + name;
    }
    return list.empty() ? "only assignments" : list;
  }

  std::set<std::string> major;
  /// These are often left only because they were hard to remove.
  std::set<std::string> minor;
};

/// What is left of a failing case when its suite has made it as simple as it can.
struct ShrunkCase {
  TestPlan plan;
  Constructs constructs;
};

struct ShrinkRequest {
  std::string name;
  std::uint64_t seed = 0;
  std::function<bool(const TestPlan&)> still_fails;
  std::function<bool()> has_time;
  /// Whether a case that has come down to these needs no more work.
  std::function<bool(const Constructs&)> is_duplicate;
};

}  // namespace clproof
