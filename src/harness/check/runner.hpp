#pragma once

#include <clproof/device.hpp>
#include <clproof/scheduler.hpp>
#include "harness/check/case.hpp"

#include <nlohmann/json.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace clproof {

struct RunSettings {
  /// A program and its arguments, which must call `serve_checks`.
  std::vector<std::string> worker_command;
  std::string flags;
  std::uint64_t seed = default_check_seed;
  std::uint64_t passes = 1;
  std::size_t jobs = 1;
  /// Seconds that one launch may take. A build gets several times as long.
  double timeout = 20;
  /// Says which failures are no news, and so are not tried again. It may be empty.
  std::function<bool(const CaseResult&)> is_expected;
  /// By name: what the worker needs to make the cases that no suite has.
  std::map<std::string, nlohmann::json> definitions;
};

/// Runs cases in worker processes, and gives their results in order. A crash or hang is pinned to
/// its case, the rest still run, and every failure is tried again. `on_result` gets each result as
/// it comes, on the caller's thread, also before a stop throws Cancelled.
std::vector<CaseResult> run_cases(const std::vector<CaseInfo>& cases, const Device& device,
                                  const RunSettings& settings, const Control& control = {},
                                  const std::function<void(const CaseResult&)>& on_result = {});

}  // namespace clproof
