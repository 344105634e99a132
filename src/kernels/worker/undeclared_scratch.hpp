#pragma once

#include "harness/plan/executor.hpp"
#include "kernels/worker/binding.hpp"

#include <map>
#include <memory>
#include <vector>

namespace clproof::kernels {

/// A buffer with only a size, beside others that have expected values, may be scratch
/// memory or a forgotten output. It is taken as scratch memory only if the kernel writes it.
class UndeclaredScratch {
 public:
  /// Call it after a run of `plan`. A value can equal a filler by chance, so it needs two patterns.
  void observe(const std::vector<std::shared_ptr<const BoundBuffer>>& buffers, const TestPlan& plan,
               Execution& execution);

  /// A failure that names the first value that no run wrote, if there is one.
  std::optional<PlanResult> failure(const TestPlan& plan) const;

 private:
  /// Whether each value has been seen to be written, by the buffer's index.
  std::map<std::size_t, std::vector<bool>> written_;
};

}  // namespace clproof::kernels
