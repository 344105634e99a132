#pragma once

#include "driver/generator/tree.hpp"

#include <string>

namespace clproof::driver::generator {

/// In OpenCL C 1.2, with a line for each statement.
std::string source_of(const KernelTree& tree);

}  // namespace clproof::driver::generator
