#pragma once

#include "driver/generator/families.hpp"
#include "driver/generator/tree.hpp"

namespace clproof::driver::generator {

/// The same on every machine, for a seed and a number.
KernelTree generate(const Family& family, std::uint64_t seed, std::uint64_t number);

}  // namespace clproof::driver::generator
