#pragma once

#include "harness/catalogue.hpp"

namespace clproof::options {

Catalogue catalogue();

}  // namespace clproof::options
