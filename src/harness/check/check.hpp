#pragma once

#include "harness/check/expectations.hpp"
#include "harness/check/grouping.hpp"
#include "harness/check/runner.hpp"
#include "harness/check/selection.hpp"
#include "harness/observer.hpp"

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

namespace clproof {

struct CheckRequest {
  /// A search through generated kernels, after the chosen cases.
  struct Search {
    FurtherCases cases;
    /// When it ends, counted from the start of the whole check.
    double seconds = 0;
  };

  /// The cases that `select_cases` chose.
  std::vector<CaseInfo> cases;
  RunSettings settings;
  std::optional<Search> search;
  /// Optional: a file that keeps results as they come. Those that it already has are reused.
  std::filesystem::path journal;
  /// Optional: a folder for a small C program that shows each fault.
  std::filesystem::path reproducers;
  /// Whether to run new faults again without the optimiser, even if no reproducers are wanted.
  bool diagnose = true;
  /// Optional. It gets each new result as it comes.
  std::function<void(const CaseResult&)> on_result;
  /// Optional. It first gets the number of cases that the journal already has, if there are any.
  std::function<void(std::size_t)> on_resume;
};

/// Runs the cases on a device, groups the failures by cause, and diagnoses them. Throws InputError
/// for a mistake of the user's, and never for what a driver or a kernel does.
CheckResults check(const CheckRequest& request, const DescribedDevice& device,
                   const Observer& observer = {});

}  // namespace clproof
