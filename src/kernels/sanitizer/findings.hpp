#pragma once

#include "kernels/sanitizer/evidence.hpp"

namespace clproof::kernels::sanitizer {

/// One finding for each cause. Their lines have no text yet.
std::vector<Finding> findings_from(const Evidence& evidence, const Instrumented& kernel,
                                   const Range& range);

}  // namespace clproof::kernels::sanitizer
