#pragma once

#include "driver/generator/tree.hpp"

#include <functional>
#include <vector>

namespace clproof::driver::generator {

/// A way to simplify a kernel, at any of its sites. It need not keep the kernel's meaning, because
/// the interpreter gives the new answer. It keeps types right, but may leave the tree ill-formed.
/// It changes `count` sites from `first` on, and gives whether there was one.
using Edit = std::function<bool(KernelTree& tree, std::size_t first, std::size_t count)>;

/// Those that drop or unwrap whole statements. They leave a fault's skeleton.
std::vector<Edit> coarse_edits();
/// Those that simplify expressions, variables, parameters, structs and the launch.
std::vector<Edit> fine_edits();

}  // namespace clproof::driver::generator
