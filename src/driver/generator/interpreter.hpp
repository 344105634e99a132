#pragma once

#include "driver/generator/tree.hpp"

#include <cstdint>
#include <vector>

namespace clproof::driver::generator {

/// What each of the kernel's buffers ends with, as far as the kernel reaches into it.
/// It trusts nothing: an overflow, a bad index, a race or a divergent barrier throws Undefined.
std::vector<std::vector<std::uint32_t>> interpret(const KernelTree& tree);

}  // namespace clproof::driver::generator
