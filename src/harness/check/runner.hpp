#pragma once

#include <clproof/device.hpp>
#include "harness/check/case.hpp"
#include "harness/check/expectations.hpp"
#include "harness/workers/pool.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace clproof {

struct RunSettings {
  /// A program and its arguments, which must call `serve`.
  std::vector<std::string> worker_command;
  /// Compiler options for every program.
  std::string flags;
  std::uint64_t seed = default_check_seed;
  /// How many times to run a case that is timed.
  std::uint64_t passes = 1;
  /// Number of worker processes.
  std::size_t jobs = default_jobs();
  /// Seconds that one launch may take. A build gets several times as long.
  double timeout = 20;
  /// Known failures, which do not fail the run and are not tried again.
  Expectations expectations;
  /// For users' own kernels.
  SanitizerOptions sanitizer;
};

/// Runs cases in worker processes. A crash or hang is pinned to its case, the rest still run, and
/// every failure is tried again. The callbacks run on the caller's thread. A stop throws Cancelled,
/// after the results so far have been given.
void run_cases(const std::vector<CaseInfo>& cases, const DescribedDevice& device,
               const RunSettings& settings, const std::stop_token& stop,
               const std::function<void(double fraction)>& on_progress,
               const std::function<void(const CaseInfo&, const CaseResult&)>& on_result);

}  // namespace clproof
