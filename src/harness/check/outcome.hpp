#pragma once

#include "harness/check/grouping.hpp"

#include <cstddef>

namespace clproof {

/// The verdict on one device's cases. Only the first is a pass.
enum class CheckOutcome {
  passed,
  failed,
  /// clproof itself could not run some cases.
  incomplete,
  /// Nothing had failed by then.
  interrupted,
  all_skipped,
  no_cases,
};

/// How many cases ended in each way.
struct CheckCounts {
  void add(const GroupedResults& run);
  /// Every command and report takes its verdict from here.
  CheckOutcome outcome() const;

  std::size_t passed = 0;
  std::size_t advisory = 0;
  /// Failures that the expectations do not excuse.
  std::size_t failed = 0;
  std::size_t expected = 0;
  std::size_t skipped = 0;
  std::size_t internal = 0;
  std::size_t not_run = 0;
  bool interrupted = false;
};

CheckCounts counts_of(const GroupedResults& run);

/// Why nothing was verified, as a sentence. It is empty for the other outcomes.
std::string_view why_unverified(CheckOutcome outcome);

}  // namespace clproof
