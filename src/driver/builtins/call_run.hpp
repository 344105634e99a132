#pragma once

#include "driver/builtins/call_program.hpp"

namespace clproof::driver::builtins {

/// Where a parameter's values lie: a vector of three takes the room of four.
Layout layout_of(const Parameter& parameter);

/// Launches each kernel with nothing to do, because some drivers finish building only then.
/// `built` has the program's whole source and its options.
void warm_up(const CallProgram& program, const TestPlan& built, TestContext& context);

/// Runs a call on a sample, judges it, and measures its accuracy.
PlanResult run_call(const Call& call, const Sample& sample, const CallProgram& program,
                    const TestPlan& built, TestContext& context);

}  // namespace clproof::driver::builtins
