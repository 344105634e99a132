#pragma once

#include "harness/catalogue.hpp"

namespace clproof::driver {

Catalogue catalogue();

}  // namespace clproof::driver
