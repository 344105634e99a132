#pragma once

#include "harness/catalogue.hpp"

namespace clproof::soak {

Catalogue catalogue();

}  // namespace clproof::soak
