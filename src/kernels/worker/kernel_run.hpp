#pragma once

#include "harness/check/test_context.hpp"
#include "kernels/fingerprint.hpp"
#include "kernels/request.hpp"
#include "kernels/worker/binding.hpp"
#include "kernels/worker/cache_flusher.hpp"
#include "kernels/worker/reference.hpp"
#include "kernels/worker/run_history.hpp"

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <set>

namespace clproof::kernels {

/// A kernel's program for some values of its parameters, with its arguments.
struct BuiltKernel {
  /// The size of all its buffers.
  std::size_t bytes() const;

  Macros macros;
  CompiledKernel kernel;
  TestPlan plan;
  /// One for each of the plan's buffers.
  std::vector<std::shared_ptr<const BoundBuffer>> buffers;
};

/// Builds, verifies and times a kernel, in a worker process.
class KernelRun {
 public:
  /// Only the tuner gives `options`. Its run is of many candidates, which no reproducer will print.
  KernelRun(KernelRequest request, TestContext& context, const CandidateOptions& options = {});

  const KernelRequest& request() const { return request_; }

  /// Throws InvalidCandidate for an impossible size, and InputError for a mistake in the
  /// description.
  BuiltKernel build(const Macros& macros);

  /// Runs the kernel as often as a RunHistory asks, and judges each run. Throws UnusableKernel in
  /// place of a pass that would prove nothing. This and `judge` may widen the default tolerances in
  /// `built`.
  PlanResult verify(BuiltKernel& built, bool thorough);
  /// Times one run from the initial values, by the device's clock.
  double time(const BuiltKernel& built);
  /// Judges what the last run gave.
  PlanResult judge(BuiltKernel& built);

 private:
  /// Buffers on the device, with one of `test_patterns`.
  struct Loaded {
    Loaded(const BuiltKernel& built, FillPattern pattern);

    BuiltKernel owner;
    Execution execution;
  };

  void bind(BuiltKernel& built);
  std::optional<std::size_t> struct_bytes(const std::string& type_name);
  Execution& load(const BuiltKernel& built, std::size_t pattern);
  /// `digest` gets a hash of the results.
  PlanResult run_once(const BuiltKernel& built, std::size_t pattern, std::string& digest);
  /// Makes the history's next run, again if a failure widens the default tolerances.
  PlanResult run_next(BuiltKernel& built, RunHistory& history);
  /// Whether a failure may be rounding that the default tolerances did not yet allow, and now do.
  bool widen_bounds(BuiltKernel& built, std::size_t pattern, const PlanResult& failure);
  /// Repeats the last run, to learn whether a wrong value depends on the run or on memory that the
  /// kernel should not read. It gives the start of a message, or nothing.
  std::string cause_of(const BuiltKernel& built, const FailureLocation& wrong,
                       const RunHistory& history);
  /// Throws UnusableKernel if a wrong kernel would have passed too.
  void require_meaningful_pass(const BuiltKernel& built) const;
  std::string remark_on(const BuiltKernel& built, const RunHistory& history) const;
  /// Adds what the user can do to a failure, and unloads the buffers, which may be damaged.
  PlanResult explain(const BuiltKernel& built, std::size_t pattern, PlanResult failure);
  std::string advice_on(const BoundBuffer& bound, const Array& actual, std::size_t index);

  KernelRequest request_;
  const KernelDescription& description_ = request_.description;
  KernelSource source_;
  PinnedFiles pinned_;
  TestContext& context_;
  bool has_many_candidates_;
  /// False once the reference has crashed or hung on perturbed inputs.
  bool may_perturb_inputs_;
  ComputedReference reference_;
  ArgumentBinder binder_;
  /// Typedefs that earlier candidates' arguments had.
  std::set<std::string> aliases_;
  /// The source of the candidate that is being bound.
  TestPlan binding_;
  /// Each struct's size, as the first candidate that needed it had it.
  std::map<std::string, std::optional<std::size_t>> struct_bytes_;
  std::array<std::optional<Loaded>, test_patterns.size()> loaded_;
  std::optional<CacheFlusher> flusher_;
};

}  // namespace clproof::kernels
