#include "harness/check/test_context.hpp"

#include <clproof/error.hpp>
#include "harness/plan/printed_text.hpp"

#include <utility>

namespace clproof {

// With no cache and no tuning: `check` tests the compiler, in the same way on every machine.
TestContext::TestContext(Context context, std::string flags, std::uint64_t seed, Watcher watcher)
    : context_(std::move(context)),
      options_{.flags = std::move(flags), .cache_directory = {}, .tuning_directory = {}},
      seed_(seed),
      watcher_(std::move(watcher)) {}

std::shared_ptr<PlanProgram> TestContext::program(const TestPlan& plan) {
  if (program_ && program_->serves(plan)) return program_;
  watcher_.plan({plan.source, plan.options, plan.through_binary});
  watcher_.phase(Phase::build);
  launched_.clear();
  program_.reset();
  return program_ = std::make_shared<PlanProgram>(context_, plan, options_);
}

bool TestContext::can_build(const TestPlan& plan) const {
  try {
    const PlanProgram program(context_, plan, options_);
    return true;
  } catch (const OpenClError&) {
    return false;
  }
}

void TestContext::announce(const TestPlan& plan) {
  bool first = !program_ || !program_->serves(plan);
  for (const Launch& launch : plan.launches)
    first |= launched_.emplace(launch.kernel, launch.range.local).second;
  watcher_.plan(plan);
  watcher_.phase(first ? Phase::first_launch : Phase::launch);
}

const Kernel& TestContext::kernel(const TestPlan& plan, const std::string& name) {
  PlanProgram& built = *program(plan);
  watcher_.phase(Phase::build);
  const Kernel& kernel = built.kernel(name);
  watcher_.phase(Phase::host);
  return kernel;
}

PlanResult TestContext::make_calls(const TestPlan& plan) {
  const Program* built = plan.source.empty() ? nullptr : &program(plan)->program();
  watcher_.plan(plan);
  watcher_.phase(Phase::launch);
  PlanResult result =
      execute_calls(plan, context_, built, [this] { watcher_.phase(Phase::first_launch); });
  watcher_.phase(Phase::host);
  return result;
}

PlanResult TestContext::execute(const TestPlan& plan,
                                const std::function<void(Execution&, PlanResult&)>& inspect) {
  PlanResult result = plan.calls.empty() ? make_launches(plan, inspect) : make_calls(plan);
  if (result.passed()) return result;
  result.failed_plan = std::make_shared<const TestPlan>(plan);
  if (watcher_.failure) watcher_.failure(result.profile);
  return result;
}

PlanResult TestContext::make_launches(const TestPlan& plan,
                                      const std::function<void(Execution&, PlanResult&)>& inspect) {
  PlanProgram& built = *program(plan);
  double values = 0;
  for (const PlanBuffer& buffer : plan.buffers)
    values += static_cast<double>(buffer.expected.values.size());

  announce(plan);
  PlanResult result;
  {
    Execution execution(built, plan);
    if (plan.printed) {
      const auto run = [&] {
        execution.run();
        built.queue().finish();
      };
      result = judge_printed(*plan.printed, printed_during(run));
    }
    for (std::uint64_t pass = 0; pass < timing.passes && !plan.printed; ++pass) {
      if (pass > 0) watcher_.phase(Phase::launch);
      const double seconds = execution.run();
      timing.seconds += seconds;
      timing.values += values;
      if (timing.best_ns == 0 || 1e9 * seconds / values < timing.best_ns)
        timing.best_ns = 1e9 * seconds / values;
    }
    result += execution.verify();
    if (inspect) inspect(execution, result);
  }
  watcher_.phase(Phase::host);
  return result;
}

PlanResult TestContext::execute_all(const std::vector<TestPlan>& plans) {
  PlanResult result;
  for (std::size_t index = first_plan; index < plans.size() && result.can_go_on(); ++index) {
    // Plans of calls are few and different. Those of launches are many, and crash alike.
    if (watcher_.next_plan && !plans[index].calls.empty() && plans.size() > 1)
      watcher_.next_plan((index + 1) % plans.size());
    PlanResult next = execute(plans[index]);
    if (next.skipped) return result.passed() ? next : result;
    result += next;
  }
  return result;
}

}  // namespace clproof
