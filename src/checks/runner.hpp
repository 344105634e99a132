#pragma once

#include <clproof/device.hpp>
#include <clproof/scheduler.hpp>
#include "checks/case.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace clproof {

struct RunSettings {
  /// A program and its arguments, which must call `serve_checks`.
  std::vector<std::string> worker_command;
  std::string flags;
  std::uint64_t passes = 1;
  std::size_t jobs = 1;
  /// Seconds that one launch may take. A build gets several times as long.
  double timeout = 20;
};

/// Runs cases in child processes, and gives their results in order. A crash or hang is pinned to
/// its case, and the rest still run.
std::vector<CaseResult> run_cases(const std::vector<CaseInfo>& cases, const Device& device,
                                  const RunSettings& settings, const Control& control = {});

}  // namespace clproof
