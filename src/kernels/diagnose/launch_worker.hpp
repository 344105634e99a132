#pragma once

#include "harness/check/case_worker.hpp"
#include "harness/check/sanitizing.hpp"
#include "kernels/diagnose/jobs.hpp"

namespace clproof::kernels {

/// Runs one kernel's captured launches in a worker process, whose output it drops. Each function
/// throws Cancelled if it is stopped.
class LaunchWorker {
 public:
  LaunchWorker(std::vector<std::string> command, Timeouts limits, std::stop_token stop)
      : timeouts(limits), stop_(std::move(stop)), worker_(std::move(command), output_.outputs()) {
    // The program has already shown what the plain kernel does with the usual stacks.
    worker_.stack_bytes = quirks::sanitizer_stack_bytes;
  }

  /// Throws Obstacle if the launch cannot be run again at all.
  Sanitization sanitize(const Subject& subject);
  BuildComparison compare(const Subject& subject, const OtherBuild& other, bool replays);
  /// Nothing if the build, and any launch, ran to its end.
  std::optional<Fault> replay(const Subject& subject);

  template <class Job>
  Reply<Job> call(const Job& job) {
    Reply<Job> reply = worker_.call(job, timeouts, stop_);
    std::string printed = output_.take();
    if (!reply.result) add_last_words(reply.fault, printed);
    return reply;
  }

  bool has_process() const { return worker_.has_process(); }

  Timeouts timeouts;

 private:
  std::stop_token stop_;
  HeldOutput output_;
  IsolatedWorker worker_;
};

}  // namespace clproof::kernels
