#pragma once

#include "checks/shrinking.hpp"
#include "generator/tree.hpp"

namespace clproof::generator {

Constructs constructs_of(const KernelTree& tree);

}  // namespace clproof::generator
