#pragma once

#include "kernels/request.hpp"
#include "kernels/worker/binding.hpp"
#include "kernels/worker/rounding.hpp"

namespace clproof::kernels {

/// The values of the buffers that a kernel may write, by name.
using Outputs = std::map<std::string, Array>;

/// Runs a plan whose outputs are not judged. If the kernel writes to a guard or an input,
/// `on_stray_write`, which is optional, gets a message.
Outputs outputs_of(PlanProgram& program, const TestPlan& plan, TestContext& context,
                   const std::function<void(const std::string&)>& on_stray_write = {});

/// The values of outputs that have no expected ones, from a run of the reference kernel, of
/// another device or of an unoptimised build. The constructor's arguments must outlive it.
class ComputedReference {
 public:
  /// Processes that are given one `shared_folder` compute it only once.
  ComputedReference(const KernelRequest& request, const KernelSource& source, TestContext& context,
                    std::filesystem::path shared_folder);

  /// What the reference is, such as "an unoptimised build of the same kernel".
  std::string name() const;
  /// Throws UnusableKernel if the reference is only the tested launch over again.
  void require_independent(const Macros& tested) const;

  Array values_of(const std::string& argument);
  /// The values from a second run, in which all that a kernel should not read is different.
  Array second_values_of(const std::string& argument);
  /// Whether it writes to a guard or an input.
  bool makes_forbidden_write();

  /// Runs the reference on perturbed inputs, which refines the estimates of these outputs' rounding
  /// errors. It gives false if that has been done often enough. If the reference cannot take such
  /// inputs, the report of its crash or hang repeats the `failure` that called for this.
  bool estimate_rounding(const std::map<std::string, ScalarType>& outputs,
                         const std::string& failure);
  /// The error that rounding can explain in each element. It is empty until there is an estimate.
  std::vector<double> allowances_of(const std::string& argument) const;
  int rounds() const { return rounds_; }

 private:
  const KernelCall& call() const { return description_.reference_call(); }
  bool is_unoptimised() const { return !device_ && call().kernel == description_.call.kernel; }
  TestContext& own_context() { return elsewhere_ ? *elsewhere_ : context_; }
  Macros launchable_macros(const DeviceInfo& device) const;
  BuiltKernel build(const std::string& stage);
  Outputs compute(FillPattern pattern);

  const KernelRequest& request_;
  const KernelDescription& description_;
  const KernelSource& source_;
  /// The reference's device, unless that is the tested one.
  std::optional<DescribedDevice> device_;
  TestContext& context_;
  std::optional<TestContext> elsewhere_;
  std::filesystem::path shared_folder_;
  Outputs first_;
  Outputs second_;
  std::map<std::string, RoundingEstimate> estimates_;
  int rounds_ = 0;
};

}  // namespace clproof::kernels
