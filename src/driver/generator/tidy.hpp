#pragma once

#include "driver/generator/tree.hpp"

namespace clproof::driver::generator {

/// Opens blocks that stand within blocks, and drops the declarations, functions and kernel's
/// parameters that nothing names.
void tidy(KernelTree& tree);

/// Whether a compiler must accept it, given that its types agree. An edit may have left a name out
/// of scope, a jump with nowhere to go, or a value where a place must be.
bool is_well_formed(const KernelTree& tree);

}  // namespace clproof::driver::generator
