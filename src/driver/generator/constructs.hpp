#pragma once

#include "driver/generator/tree.hpp"
#include "harness/check/shrinking.hpp"

namespace clproof::generator {

Constructs constructs_of(const KernelTree& tree);

}  // namespace clproof::generator
