#pragma once

#include <clproof/pricing.hpp>
#include "harness/measure/verdict.hpp"

#include <cstddef>

namespace clproof::options {

/// Checks each result of Pricer::price against its promised bound, on all host cores.
Verdict verify_valuation(std::size_t rows, const Options& options, const Column<double>& vol,
                         const Valuation& results);

/// Checks the results of Pricer::implied_vol, which must include statuses. A missing vol that the
/// manual promises, or a wrong reason for it, is wrong too.
Verdict verify_implied_vols(const Options& options, const Column<double>& quote,
                            const ImpliedVols& results);

}  // namespace clproof::options
