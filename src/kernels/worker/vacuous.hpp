#pragma once

#include "kernels/worker/binding.hpp"

namespace clproof::kernels {

/// Throws UnusableKernel if a pass would prove nothing: a kernel that does nothing would pass, or
/// one that writes only zeros or NaNs to an output.
void require_check_can_fail(const KernelDescription& description, const BoundBuffers& buffers);

/// Throws UnusableKernel, with words that all such errors share.
[[noreturn]] void refuse_vacuous_check(const KeyLocation& location, const std::string& why);

/// A buffer with only a size, beside others that have expected values, may be scratch
/// memory or a forgotten output. It is taken as scratch memory only if the kernel writes it.
class UndeclaredScratch {
 public:
  /// Call it after a run of `plan`. A value can equal a filler by chance, so it needs two patterns.
  void observe(const BoundBuffers& buffers, const TestPlan& plan, Execution& execution);

  /// A failure that names the first value that no run wrote, if there is one.
  std::optional<PlanResult> failure(const TestPlan& plan) const;

 private:
  /// Whether each value has been seen to be written, by the buffer's index.
  std::map<std::size_t, std::vector<bool>> written_;
};

}  // namespace clproof::kernels
