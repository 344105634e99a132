#pragma once

#include "harness/workers/fault.hpp"

#include <cstddef>
#include <optional>
#include <string_view>

// The result model. Cases, benchmarks and candidates share one status, and one rule turns their
// statuses into the conclusion of a run.

namespace clproof {

/// docs/driver/checking.md defines each, except `invalid`: a launch that cannot be made.
enum class ResultStatus {
  pass,
  fail,
  crash,
  timeout,
  skip,
  error,
  flaky,
  internal,
  advisory,
  invalid
};
std::string_view name_of(ResultStatus status);
std::optional<ResultStatus> status_named(std::string_view name);

/// The status of whatever a worker was doing when this happened.
ResultStatus status_of(const Fault& fault);

/// An advisory case has met the specification too.
inline bool is_pass(ResultStatus status) {
  return status == ResultStatus::pass || status == ResultStatus::advisory;
}

/// Whether the device, its driver or the user's kernel did wrong.
inline bool is_failure(ResultStatus status) {
  return !is_pass(status) && status != ResultStatus::skip && status != ResultStatus::internal;
}

/// Whether it is a failure that ends the worker process before there is a verdict.
inline bool loses_process(ResultStatus status) {
  return status == ResultStatus::crash || status == ResultStatus::timeout ||
         status == ResultStatus::error;
}

/// What a whole run showed. Only the first is a pass.
enum class Conclusion {
  passed,
  failed,
  /// clproof itself could not run some of the work.
  incomplete,
  /// A device was not tested, because of the request or a limit of the host's.
  bad_input,
  /// A device was missing.
  unavailable,
  /// Nothing had failed before the run was stopped.
  interrupted,
  all_skipped,
  no_cases,
};

/// How many results ended in each way.
struct Tally {
  /// An `is_expected` failure is one that the user's list excuses.
  void add(ResultStatus status, bool is_expected = false);
  /// Counts a fault that ended a whole device's work, which may not be that device's doing.
  void add(const Fault& fault);
  Tally& operator+=(const Tally& other);
  /// Every command and report takes its verdict from here.
  Conclusion conclusion() const;

  std::size_t passed = 0;
  std::size_t advisory = 0;
  std::size_t failed = 0;
  std::size_t expected = 0;
  std::size_t skipped = 0;
  std::size_t internal = 0;
  std::size_t bad_input = 0;
  std::size_t unavailable = 0;
  std::size_t not_run = 0;
  bool interrupted = false;
};

/// Why a check verified nothing, as a sentence. It is empty for the other conclusions.
std::string_view why_unverified(Conclusion conclusion);

}  // namespace clproof
