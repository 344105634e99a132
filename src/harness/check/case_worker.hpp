#pragma once

#include "core/base/temporary_folder.hpp"
#include "harness/check/jobs.hpp"
#include "harness/check/runner.hpp"
#include "harness/workers/held_output.hpp"
#include "harness/workers/isolated_worker.hpp"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace clproof {

/// How the job of sanitizing a user's kernel ended.
struct SanitizerRun {
  Sanitization found;
  /// The kernel's own failure, if the job did not get as far as the sanitizer.
  std::optional<CaseResult> unbuilt;
  bool has_hung = false;
};

/// Runs cases and plans in a worker process, and turns whatever happens into a result.
class CaseWorker {
 public:
  CaseWorker(const DescribedDevice& device, const RunSettings& settings, std::stop_token stop,
             bool record = false);

  /// Sets the cases that are built together, and builds them. Gives the failure, if there is one.
  /// A user's kernel is a batch of its own, and has a `definition`.
  std::optional<CaseResult> build(const std::vector<std::string>& batch,
                                  const std::string& definition);
  /// Runs a case of that batch, which is built again if the process was lost.
  CaseResult run(const CaseInfo& info, const std::function<void(double)>& on_progress = {});
  /// Runs a plan as it is, without the settings' compiler flags.
  CaseResult run(const TestPlan& plan);
  /// These two are for a batch that is a user's kernel.
  SanitizerRun sanitize(const CaseInfo& info);
  BuildComparison compare(const OtherBuild& other);
  /// Makes the next job start a fresh process.
  void restart();

  /// Gives launches a twentieth of the timeout.
  bool short_timeout = false;
  /// Drops what the driver prints, which otherwise goes to standard error after each job.
  bool muted = false;
  /// Mutes it too, and runs cases and plans in a temporary folder. Running a case sets this.
  bool confined = false;

  /// With `record`: the plan that failed, or that was last about to be built or executed.
  const std::optional<TestPlan>& last_plan() const { return last_plan_; }
  /// Where the last case or plan gave a wrong result, if it did.
  const std::optional<FailureLocation>& last_location() const { return last_location_; }

 private:
  template <class Job>
  Reply<Job> call(const Job& job, const std::function<void(double)>& on_progress = {});
  /// For a job that runs other builds than the user's, whose output would only confuse.
  template <class Job>
  Reply<Job> call_quietly(const Job& job, const Timeouts& timeouts);
  template <class Job>
  CaseResult result_of(const Reply<Job>& reply);
  CaseResult run_from(std::size_t first_plan, const CaseInfo& info,
                      const std::function<void(double)>& on_progress);
  std::string folder();
  void pass_on_output(Fault& fault) const;

  const RunSettings& settings_;
  CheckTarget target_;
  std::stop_token stop_;
  HeldOutput output_;
  std::optional<TemporaryFolder> folder_;
  IsolatedWorker worker_;
  std::vector<std::string> batch_;
  std::string definition_;
  bool built_ = false;
  std::optional<TestPlan> last_plan_;
  std::optional<FailureLocation> last_location_;
  /// What the current job has reported on its way, in case it gives no result.
  FailureProfile failures_so_far_;
  std::size_t next_plan_ = 0;
};

}  // namespace clproof
