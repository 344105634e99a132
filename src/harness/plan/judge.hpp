#pragma once

#include "harness/measure/verdict.hpp"
#include "harness/plan/failure_profile.hpp"
#include "harness/plan/guarded_buffer.hpp"

#include <cstddef>
#include <memory>
#include <span>
#include <string>

namespace clproof {

/// Where a plan's worst result is.
struct FailureLocation {
  std::size_t buffer = 0;
  /// The value's index. For a stray write, the nearest value's.
  std::size_t index = 0;
  Symptom symptom = Symptom::unspecified;
};

struct PlanResult {
  static PlanResult skip(std::string reason) {
    return {.remark = std::move(reason), .skipped = true};
  }

  bool passed() const { return verdict.passed(); }

  /// Whether the process can be trusted with more plans. On a CPU a stray write may have damaged
  /// it, and a call that gave the wrong code may have left commands waiting.
  bool can_go_on() const {
    return !profile.has(Symptom::stray_write) && !profile.has(Symptom::wrong_code);
  }

  /// For results that the specification only recommends: wrong ones become advice. A stray write
  /// still fails.
  PlanResult as_advisory(std::string_view recommendation) const;

  PlanResult& operator+=(const PlanResult& other);

  Verdict verdict;
  FailureLocation location;
  /// Only a case that knows the exact results gives this.
  std::optional<Accuracy> accuracy;
  /// These cover all that went wrong. The verdict and the location stop at the first output that
  /// did, because later outputs are often made from earlier ones.
  FailureProfile profile;
  std::uint64_t total_checked = 0;
  std::uint64_t total_wrong = 0;
  /// The first plan that failed, for a reproducer.
  std::shared_ptr<const TestPlan> failed_plan;
  /// What a user should know of a pass, such as what it was compared with.
  std::string remark;
  /// Whether the device turned out to lack what the case needs. The remark then says what.
  bool skipped = false;
  /// Whether it passed, but departed from a recommendation. The remark then says how.
  bool advisory = false;
};

/// Compares what one of a plan's outputs holds, guards and all, with what is `expected`.
PlanResult judge(const TestPlan& plan, std::size_t buffer, const GuardedBuffer& expected,
                 std::span<const std::byte> actual);

}  // namespace clproof
