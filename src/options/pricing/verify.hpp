#pragma once

#include <clproof/pricing.hpp>
#include "harness/measure/verdict.hpp"

#include <cstddef>

namespace clproof::options {

/// Holds each result of Pricer::price to its promised bound, on all host cores.
Verdict verify_valuation(std::size_t rows, const Options& options, const Column<double>& vol,
                         const Valuation& results);

/// The same for Pricer::implied_vol, whose statuses must be there. A missing vol that was owed, or
/// a wrong reason for it, is wrong too.
Verdict verify_implied_vols(const Options& options, const Column<double>& quote,
                            const ImpliedVols& results);

}  // namespace clproof::options
