#pragma once

#include "harness/check/grouping.hpp"
#include "harness/check/runner.hpp"
#include "harness/observer.hpp"

#include <filesystem>
#include <span>

namespace clproof {

/// Shrinks the failures that their suites can shrink, and groups them again by what is left of
/// each. After a stop, they stay as far as they were shrunk.
void triage(CheckResults& run, const RunSettings& settings, const Observer& observer);

/// Where in `directory` a case's reproducer goes. No two cases share one.
std::filesystem::path reproducer_folder(const std::filesystem::path& directory,
                                        const CaseInfo& info);

/// Makes each group's failure happen again, and finds whether -cl-opt-disable cures it. Given a
/// `directory`, it also shrinks the plan that failed, and writes a reproducer there once that has
/// been seen to fail. It learns nothing of a failure that does not come back. After a stop, it
/// writes the reproducers of groups that are already shrunk without trying them. Throws OutputError
/// if a reproducer cannot be written.
void diagnose(std::span<FailureGroup* const> groups, const CheckResults& run,
              const RunSettings& settings, const std::filesystem::path& directory,
              const Observer& observer);

}  // namespace clproof
