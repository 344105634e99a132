#pragma once

#include "kernels/worker/reference.hpp"

namespace clproof::kernels {

class RunHistory;

/// Builds, verifies and times a kernel, in a worker process.
class KernelRun {
 public:
  /// Only the tuner gives `options`. Its run is of many candidates, which no reproducer will print.
  KernelRun(KernelRequest request, TestContext& context, const CandidateOptions& options = {});

  const KernelRequest& request() const { return request_; }

  /// Throws InvalidCandidate for an impossible size, and InputError for a mistake in the
  /// description.
  BuiltKernel build(const Macros& macros) { return build(compile(macros)); }
  // The two steps of that. Only the second may run a reference.
  CompiledKernel compile(const Macros& macros);
  BuiltKernel build(CompiledKernel kernel);

  Sanitization sanitize(const CompiledKernel& kernel);

  /// Runs the kernel several times, and judges each run. Throws UnusableKernel in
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

  /// Does work that reads the kernel's files, and throws UnusableKernel if they have changed.
  template <class Work>
  auto with_files_pinned(const Work& work);
  void bind(BuiltKernel& built);
  Execution& load(const BuiltKernel& built, std::size_t pattern);
  /// `digest` gets a hash of the results.
  PlanResult run_once(const BuiltKernel& built, std::size_t pattern, std::string& digest);
  /// Runs the kernel again while a failure widens the default tolerances, and explains one that
  /// stays.
  PlanResult settle(BuiltKernel& built, std::size_t pattern, PlanResult result,
                    std::string& digest);
  /// Whether a failure may be rounding that the default tolerances did not yet allow, and now do.
  bool widen_bounds(BuiltKernel& built, std::size_t pattern, const PlanResult& failure);
  /// Repeats the last run, to learn whether a wrong value depends on the run or on memory that the
  /// kernel should not read. It gives the start of a message, or nothing.
  std::string cause_of(const BuiltKernel& built, const FailureLocation& wrong,
                       const RunHistory& history);
  std::string remark_on(const BuiltKernel& built, bool results_vary) const;
  /// Adds what the user can do to a failure, and unloads the buffers, which may be damaged.
  PlanResult explain(const BuiltKernel& built, std::size_t pattern, PlanResult failure);
  std::string advice_on(const BoundBuffer& bound, const Array& actual, std::size_t index);

  KernelRequest request_;
  const KernelDescription& description_ = request_.description;
  KernelSource source_;
  PinnedFiles pinned_;
  TestContext& context_;
  /// A search adds probes for the arguments' typedefs to its later candidates' source.
  bool has_many_candidates_;
  std::string alias_probes_;
  /// False once the reference has crashed or hung on perturbed inputs.
  bool may_perturb_inputs_;
  ComputedReference reference_;
  ArgumentBinder binder_;
  std::array<std::optional<Loaded>, test_patterns.size()> loaded_;
  std::function<void()> flush_caches_;
};

}  // namespace clproof::kernels
