#pragma once

#include <clproof/program.hpp>
#include "harness/plan/judge.hpp"

#include <functional>

namespace clproof {

/// Makes a plan's calls in turn, and then judges its buffers, which are in the host's memory. A
/// valid call that fails throws, and an invalid one with the wrong code fails the plan. Commands
/// may then be left waiting, so the process should end. `program` is null if the plan has no
/// source, and `before_compiling` is told of each call that may make the driver compile.
PlanResult execute_calls(const TestPlan& plan, const Context& context, const Program* program,
                         const std::function<void()>& before_compiling);

}  // namespace clproof
