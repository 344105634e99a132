#pragma once

#include "driver/generator/tree.hpp"
#include "harness/check/shrinking.hpp"

namespace clproof::driver::generator {

/// Makes a failing kernel as simple as it can. The request's `still_fails` sees only kernels that
/// are well-formed and defined, and each only once.
ShrunkCase shrink(KernelTree tree, const ShrinkRequest& request);

}  // namespace clproof::driver::generator
