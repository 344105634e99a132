#pragma once

#include "generator/tree.hpp"
#include "plan/plan.hpp"

namespace clproof::generator {

/// One launch, which must give what the interpreter does. Throws Undefined.
TestPlan plan_of(const KernelTree& tree);

}  // namespace clproof::generator
