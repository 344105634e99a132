#pragma once

#include "harness/catalogue.hpp"

namespace clproof::report {

/// The cases, benchmarks, tunable workloads and worker jobs of every product.
const Catalogue& all_products();

}  // namespace clproof::report
