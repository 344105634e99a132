#pragma once

#include "checks/grouping.hpp"
#include "checks/runner.hpp"

#include <filesystem>
#include <stop_token>

namespace clproof {

/// Makes a group's failure happen again, and finds whether -cl-opt-disable cures it. Given a
/// `directory`, it also shrinks the plan that failed, and writes a reproducer there once that has
/// been seen to fail. It learns nothing of a failure that does not come back.
void diagnose(FailureGroup& group, const DeviceResults& run, const RunSettings& settings,
              const std::filesystem::path& directory, const std::stop_token& stop);

}  // namespace clproof
