#pragma once

#include <string>

namespace clproof::options {

/// OpenCL C tables for boundary.cl: the times at which an exercise boundary is solved, and the
/// points of the integrals over it, each with the weights that interpolate the boundary there.
const std::string& collocation_tables();

}  // namespace clproof::options
