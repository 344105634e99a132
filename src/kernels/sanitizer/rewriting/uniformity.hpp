#pragma once

#include "kernels/sanitizer/parsing/syntax.hpp"

#include <set>

namespace clproof::kernels::sanitizer {

/// The calls and loops that the work-items of a work-group may not all reach, or leave, together.
/// Only these need a vote at run time. In most kernels, no barrier is among them.
std::set<const Node*> find_divergent(const Syntax& syntax, const Function& kernel);

}  // namespace clproof::kernels::sanitizer
