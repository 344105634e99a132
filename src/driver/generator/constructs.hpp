#pragma once

#include "driver/generator/tree.hpp"
#include "harness/check/shrinking.hpp"

namespace clproof::driver::generator {

Constructs constructs_of(const KernelTree& tree);

}  // namespace clproof::driver::generator
