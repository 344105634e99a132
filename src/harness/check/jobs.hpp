#pragma once

#include "harness/plan/plan_json.hpp"
#include "harness/result_json.hpp"
#include "harness/workers/messages.hpp"

#include <cstdint>
#include <string>
#include <vector>

// What `check` asks of a worker. Its events are objects with the key "plan", "progress", "failure"
// or "next_plan".

namespace clproof {

struct CheckTarget {
  bool operator==(const CheckTarget&) const = default;

  DeviceAddress device;
  std::string flags;
  std::uint64_t seed = 0;
  /// Whether to send each plan before executing it.
  bool record = false;
};

struct CaseReply {
  CaseResult result;
  /// Where it went wrong, if it failed.
  std::optional<FailureLocation> location;
};

struct BuildBatchJob {
  static constexpr const char* name = "build batch";
  using Result = bool;

  CheckTarget target;
  std::vector<std::string> cases;
  /// Empty unless it is a user's own kernel.
  std::string definition;
};

/// Runs a case of the batch that was built last.
struct RunCaseJob {
  static constexpr const char* name = "run case";
  using Result = CaseReply;

  std::string case_name;
  std::uint64_t passes = 1;
  /// Optional: where to run it.
  std::string folder;
  /// Where to take up a case whose process was lost.
  std::size_t first_plan = 0;
};

/// Sanitizes the user's kernel that was built last.
struct SanitizeCaseJob {
  static constexpr const char* name = "sanitize case";
  using Result = Sanitization;

  std::string case_name;
};

/// Compares that kernel with another build of it.
struct CompareBuildsJob {
  static constexpr const char* name = "compare builds";
  using Result = BuildComparison;

  OtherBuild other;
};

struct RunPlanJob {
  static constexpr const char* name = "run plan";
  using Result = CaseReply;

  DeviceAddress device;
  TestPlan plan;
  std::string folder;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CheckTarget, device, flags, seed, record)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CaseReply, result, location)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BuildBatchJob, target, cases, definition)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunCaseJob, case_name, passes, folder, first_plan)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SanitizeCaseJob, case_name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OtherBuild, is_on_reference_device, is_unoptimised, is_rewritten,
                                   is_about_writes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BuildComparison, outcome, reason, doubt)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CompareBuildsJob, other)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunPlanJob, device, plan, folder)

}  // namespace clproof
