#pragma once

#include "options/pricing/reference.hpp"

namespace clproof::options {

/// By finite differences, which share nothing with the kernels' integral equation. A price takes
/// about a millisecond. `diagnose` must accept the option and vol.
ReferenceValuation american_valuation(const Option& option, double vol, Derivatives derivatives);

}  // namespace clproof::options
