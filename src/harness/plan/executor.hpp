#pragma once

#include <clproof/program.hpp>
#include <clproof/queue.hpp>
#include "harness/plan/judge.hpp"
#include "harness/plan/plan_memory.hpp"

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace clproof {

/// A plan's program, built, with its kernels.
class PlanProgram {
 public:
  PlanProgram(const Context& context, const TestPlan& plan, const BuildOptions& options);

  /// Whether this is the program that `plan` needs.
  bool serves(const TestPlan& plan) const;
  Kernel& kernel(const std::string& name);
  const Program& program() const { return program_; }
  Queue& queue() { return queue_; }

 private:
  TestPlan identity_;
  Program program_;
  Queue queue_;
  std::map<std::string, Kernel> kernels_;
};

/// The executor: a plan with its buffers on the device, its outputs holding poison, which cannot
/// pass. The program and the plan must outlive it.
class Execution {
 public:
  Execution(PlanProgram& program, const TestPlan& plan);

  /// Makes the launches in turn, and gives the seconds that they took.
  double run() { return run(program_, plan_.launches); }
  /// Runs another program's launches on this plan's buffers.
  double run(PlanProgram& program, const std::vector<Launch>& launches);

  enum class Restore { initial_values, all_but_inputs };
  /// Puts back what the buffers that a kernel may write held at first.
  void restore(Restore which);

  /// Compares every output, with its gaps and guards. It adds a hash of the results to `digest`.
  PlanResult verify(std::string* digest = nullptr);
  /// What a buffer holds, gaps included.
  Array read(std::size_t buffer) { return memory_.read(buffer); }
  Array read_values(std::size_t buffer) {
    return values_in(plan_.buffers.at(buffer), read(buffer));
  }

 private:
  struct Allocation {
    /// What an output should end as.
    std::optional<GuardedBuffer> expected;
    /// A copy of how it started, made when it is first restored.
    Buffer<std::byte> pristine;
  };

  std::size_t guard_of(const PlanBuffer& buffer) const;

  PlanProgram& program_;
  const TestPlan& plan_;
  PlanMemory memory_;
  std::vector<Allocation> allocations_;
  bool has_run_ = false;
};

/// Makes a plan's calls in turn, and then judges its buffers, which are in the host's memory. A
/// valid call that fails throws, and an invalid one with the wrong code fails the plan. Commands
/// may then be left waiting, so the process should end. `program` is null if the plan has no
/// source, and `before_compiling` is told of each call that may make the driver compile.
PlanResult execute_calls(const TestPlan& plan, const Context& context, const Program* program,
                         const std::function<void()>& before_compiling);

}  // namespace clproof
