#pragma once

#include "driver/generator/tree.hpp"
#include "harness/plan/plan.hpp"

namespace clproof::driver::generator {

/// One launch, which must give what the interpreter does. Throws Undefined.
TestPlan plan_of(const KernelTree& tree);

}  // namespace clproof::driver::generator
