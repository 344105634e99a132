#pragma once

#include "core/runtime/quirks.hpp"
#include "harness/check/case.hpp"
#include "harness/workers/isolated_worker.hpp"

// How `check` and `tune` use the sanitizer, and what its results mean for a user's kernel.

namespace clproof {

/// The `symptom` of a kernel that the sanitizer alone failed, so that no plain run shows it.
inline constexpr std::string_view sanitizer_group = "sanitizer";

/// Throws OptionError if the options contradict each other.
void require_valid(const SanitizerOptions& options);

/// The limits for a job that sanitizes a kernel whose plain launch may take this many seconds.
Timeouts sanitizer_timeouts(double plain_launch);

/// `send` gives the worker a job that sanitizes, and returns the Reply. It may be called twice, and
/// the worker may be left with no process.
auto sanitize_on(IsolatedWorker& worker, const auto& send) {
  auto reply = send();
  // The plain kernel must not get these stacks, or its own overflow would be hidden.
  if (!reply.result && reply.fault.stage != JobStage::none && reply.fault.signal == "SIGSEGV" &&
      worker.stack_bytes == 0) {
    worker.stack_bytes = quirks::sanitizer_stack_bytes;
    reply = send();
    worker.stack_bytes = 0;
    worker.reset();
  }
  // A launch that failed can spoil a driver's context.
  if (reply.result && !reply.result->is_complete() && worker.has_launched()) worker.reset();
  return reply;
}

/// The result of a job that crashed or hung while it sanitized.
Sanitization sanitization_after(const Fault& fault);
/// What it shows that a worker failed while it compared the tested build with another.
BuildComparison comparison_after(const Fault& fault, const OtherBuild& other);
/// The result for a kernel that the user does not want sanitized.
Sanitization no_sanitization();

/// Adds what the sanitizer found to the result of the plain build, which may then fail. After an
/// error that build is not run, and `plain` is a bare pass.
CaseResult with_sanitization(CaseResult plain, Sanitization found, bool is_strict);

}  // namespace clproof
