#pragma once

#include "harness/catalogue.hpp"

namespace clproof {

/// The cases, benchmarks and tunable workloads of every product.
const Catalogue& all_products();

}  // namespace clproof
