#pragma once

#include "harness/check/test_context.hpp"

#include <deque>

namespace clproof::kernels {

/// The last few programs that were built on a device, because the launches of one kernel need the
/// same ones again and again.
class ProgramCache {
 public:
  explicit ProgramCache(TestContext& context) : context_(context) {}

  TestContext& context() const { return context_; }

  /// The options must include any of the context's.
  std::shared_ptr<PlanProgram> program(const std::string& source, const std::string& options) {
    constexpr std::size_t max_programs = 16;
    const TestPlan plan{source, options};
    for (const std::shared_ptr<PlanProgram>& each : programs_) {
      if (each->serves(plan)) return each;
    }
    if (programs_.size() == max_programs) programs_.pop_front();
    context_.announce(Phase::build);
    return programs_.emplace_back(std::make_shared<PlanProgram>(
        context_.context(), plan, BuildOptions{.cache_directory = {}, .tuning_directory = {}}));
  }

 private:
  TestContext& context_;
  std::deque<std::shared_ptr<PlanProgram>> programs_;
};

}  // namespace clproof::kernels
