#pragma once

#include "measure/accuracy.hpp"
#include "measure/verdict.hpp"
#include "plan/image.hpp"

#include <cstddef>
#include <span>
#include <string>

namespace clproof {

/// Where a plan's worst result is.
struct FailureLocation {
  std::size_t buffer = 0;
  /// The value's index. For a stray write, the nearest value's.
  std::size_t index = 0;
  /// "wrong value", "missing write", "stray write" or "changed input".
  std::string symptom;
};

struct PlanResult {
  static PlanResult skip(std::string reason) {
    return {.remark = std::move(reason), .skipped = true};
  }

  bool passed() const { return verdict.passed(); }

  PlanResult& operator+=(const PlanResult& other) {
    if (other.verdict.worst_ratio > verdict.worst_ratio) location = other.location;
    verdict += other.verdict;
    keep_worse(accuracy, other.accuracy);
    return *this;
  }

  Verdict verdict;
  FailureLocation location;
  /// From a case that knows the exact results.
  std::optional<Accuracy> accuracy;
  /// What a user should know of a pass, such as what it was compared with.
  std::string remark;
  /// Whether the device turned out to lack what the case needs. The remark then says what.
  bool skipped = false;
};

/// Compares what one of a plan's outputs holds, guards and all, with its `expected` image.
PlanResult judge(const TestPlan& plan, std::size_t buffer, const Image& expected,
                 std::span<const std::byte> actual);

}  // namespace clproof
