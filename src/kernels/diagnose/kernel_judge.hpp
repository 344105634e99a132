#pragma once

#include "kernels/diagnose/diagnose.hpp"
#include "kernels/diagnose/launch_worker.hpp"
#include "kernels/diagnose/verdict.hpp"

namespace clproof::kernels {

struct JudgedKernel {
  DiagnosedKernel counts;
  CaseResult result;
  /// The launch that failed, or else the first that was judged. A build that failed has no launch.
  std::optional<Subject> example;
  /// As in the example's verdict.
  std::optional<OtherBuild> witness;
  bool passed_unoptimised = false;
};

/// Judges a kernel's launches in order, up to its first failure and within the limits on time.
/// `common` is the subject of them all, with no launch. A stop leaves out the rest, or throws
/// Cancelled.
JudgedKernel judge_kernel(const capture::CapturedKernel& kernel, const Subject& common,
                          const DiagnoseRequest& request, const std::stop_token& stop);

/// A kernel whose captured launches are all left out, for one reason.
JudgedKernel unjudged_kernel(const capture::CapturedKernel& kernel, capture::Omission omission,
                             const std::string& detail = "");

/// The limits for a worker, given the user's for one of the program's launches.
inline Timeouts worker_timeouts(double timeout) { return {timeout, std::max(2 * timeout, 60.0)}; }

}  // namespace clproof::kernels
