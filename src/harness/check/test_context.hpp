#pragma once

#include "harness/plan/executor.hpp"
#include "harness/workers/fault.hpp"

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>

namespace clproof {

/// What a case may use, in the worker process.
class TestContext {
 public:
  /// Told of each step before it is taken, because the process may not survive it.
  struct Watcher {
    std::function<void(Phase)> phase;
    std::function<void(const TestPlan&)> plan;
    std::function<void(double fraction)> progress;
    std::function<void(JobStage, const std::string&)> stage;
    /// Optional. A later crash would lose what this is told.
    std::function<void(const FailureProfile&)> failure;
    /// Optional. It gets the plan from which a fresh process could go on with the case, or 0 if
    /// none is left.
    std::function<void(std::size_t)> next_plan;
  };

  /// Kernel time for each value of the plans' outputs.
  struct Timing {
    std::uint64_t passes = 1;
    double seconds = 0;
    double values = 0;
    double best_ns = 0;
  };

  TestContext(Context context, std::string flags, std::uint64_t seed, Watcher watcher);

  const Device& device() const { return context_.device(); }
  const Context& context() const { return context_; }
  /// The seed of random inputs.
  std::uint64_t seed() const { return seed_; }
  const std::string& flags() const { return options_.flags; }
  /// The same context on another device.
  TestContext on(Context context) const { return {std::move(context), flags(), seed_, watcher_}; }

  /// For a case that runs the executor itself: its program, and what the watcher must be told.
  std::shared_ptr<PlanProgram> program(const TestPlan& plan);
  void announce(Phase phase) const { watcher_.phase(phase); }
  /// Call it before a plan's launches.
  void announce(const TestPlan& plan);
  void announce_stage(JobStage stage, const std::string& text = "") const {
    watcher_.stage(stage, text);
  }

  /// The watcher is not told, so a failure that follows is not put down to this plan.
  bool can_build(const TestPlan& plan) const;

  /// Builds a plan's source, for a plan whose launches depend on the kernel's limits.
  const Kernel& kernel(const TestPlan& plan, const std::string& name);

  /// Runs and judges a plan. `inspect` may then read its buffers, and add to the result.
  PlanResult execute(const TestPlan& plan,
                     const std::function<void(Execution&, PlanResult&)>& inspect = {});

  /// It goes on after a failure, so that one fault does not hide another.
  PlanResult execute_all(const std::vector<TestPlan>& plans);

  /// A long case calls this as it goes.
  void report_progress(double fraction) const { watcher_.progress(fraction); }

  Timing timing;
  /// `execute_all` leaves out the plans before this one.
  std::size_t first_plan = 0;

 private:
  PlanResult make_calls(const TestPlan& plan);
  PlanResult make_launches(const TestPlan& plan,
                           const std::function<void(Execution&, PlanResult&)>& inspect);

  Context context_;
  BuildOptions options_;
  std::uint64_t seed_;
  Watcher watcher_;
  /// The last one built, and its kernels and work-group sizes that have been launched.
  std::shared_ptr<PlanProgram> program_;
  std::set<std::pair<std::string, Extent>> launched_;
};

}  // namespace clproof
