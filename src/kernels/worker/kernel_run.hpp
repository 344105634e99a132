#pragma once

#include "harness/check/test_context.hpp"
#include "kernels/worker/binding.hpp"
#include "kernels/worker/cache_flusher.hpp"
#include "kernels/fingerprint.hpp"
#include "kernels/worker/reference.hpp"
#include "kernels/request.hpp"

#include <filesystem>
#include <memory>
#include <optional>
#include <set>

namespace clproof {

/// A kernel file's program for some values of its parameters, with its arguments.
struct BuiltKernel {
  /// Of its buffers.
  std::size_t bytes() const;

  Macros macros;
  CompiledKernel kernel;
  TestPlan plan;
  /// One for each of the plan's buffers.
  std::vector<std::shared_ptr<const BoundBuffer>> buffers;
};

/// Builds, verifies and times a kernel file, in a worker process.
class KernelRun {
 public:
  /// Processes that are given one `shared_folder` compute a reference only once. Such a run is
  /// taken to be of many candidates, which no reproducer will print.
  KernelRun(KernelRequest request, TestContext& context,
            const std::filesystem::path& shared_folder = {});

  const KernelFile& file() const { return file_; }
  Macros default_macros() const;

  /// Throws InvalidCandidate for an impossible size, and InputError for a mistake in the file.
  BuiltKernel build(const Macros& macros);

  /// Runs it with each of `test_fillers` and judges each run. A `thorough` test repeats one run, or
  /// up to seven if they are quick. Throws UnusableKernel in place of a pass that would prove
  /// nothing. This and `judge` may widen the default tolerances in `built`.
  PlanResult verify(BuiltKernel& built, bool thorough);
  /// One run from the initial values, by the device's clock.
  double time(const BuiltKernel& built);
  /// Judges what the last run gave.
  PlanResult judge(BuiltKernel& built);

 private:
  /// Buffers on the device, with one of `test_fillers`.
  struct Loaded {
    Loaded(const BuiltKernel& built, Fillers fillers);

    BuiltKernel owner;
    Execution execution;
  };

  void bind(BuiltKernel& built);
  std::optional<std::size_t> struct_bytes(const std::string& type_name);
  Execution& load(const BuiltKernel& built, std::size_t fillers);
  PlanResult run_once(const BuiltKernel& built, std::size_t fillers, std::string& digest);
  /// Whether a failure may be rounding that the default tolerances did not yet allow, and now do.
  bool widen_bounds(BuiltKernel& built, std::size_t fillers, const PlanResult& failure);
  /// Runs it again, to learn whether a wrong value depends on the run or on memory that it should
  /// not read. `digest` is of the `run` that failed.
  std::string cause_of(const BuiltKernel& built, const FailureLocation& wrong, std::size_t run,
                       bool thorough, const std::string& digest, bool varies);
  std::string remark_on(const BuiltKernel& built) const;
  /// It adds what the user can do, and unloads the buffers, which may be damaged.
  PlanResult explain(const BuiltKernel& built, std::size_t fillers, PlanResult failure);
  std::string advice_on(const BoundBuffer& bound, const Array& actual, std::size_t index);

  KernelRequest request_;
  KernelFile file_;
  KernelSource source_;
  PinnedFiles pinned_;
  TestContext& context_;
  bool has_many_candidates_;
  ComputedReference reference_;
  Binder binder_;
  /// Typedefs that earlier candidates' arguments had.
  std::set<std::string> aliases_;
  /// The source of the candidate that is being bound.
  TestPlan binding_;
  /// By type name, as the first candidate that needed it had it.
  std::map<std::string, std::optional<std::size_t>> struct_bytes_;
  std::array<std::optional<Loaded>, test_fillers.size()> loaded_;
  std::optional<CacheFlusher> flusher_;
};

}  // namespace clproof
