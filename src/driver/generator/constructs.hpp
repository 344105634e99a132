#pragma once

#include "harness/check/shrinking.hpp"
#include "driver/generator/tree.hpp"

namespace clproof::generator {

Constructs constructs_of(const KernelTree& tree);

}  // namespace clproof::generator
