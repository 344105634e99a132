#pragma once

#include <clproof/pricing.hpp>
#include "measure/verdict.hpp"
#include "pricing/reference.hpp"

#include <cstddef>
#include <vector>

namespace clproof {

/// Holds each result of Pricer::price to its promised bound, on all host cores.
Verdict verify_valuation(std::size_t rows, const Options& options, const Column<double>& vol,
                         const Valuation& results);

/// The same for Pricer::implied_vol, whose statuses must be there. A missing vol that was owed, or
/// a wrong reason for it, is wrong too.
Verdict verify_implied_vols(const Options& options, const Column<double>& quote,
                            const ImpliedVols& results);

/// What `verify_implied_vols` accepts for a valid option whose quote is its price at `true_vol`.
struct AllowedVol {
  /// Its bound is NaN if no vol may be given.
  BoundedValue vol;
  /// The statuses that may come in place of a vol, in order.
  std::vector<Status> excuses;
};
AllowedVol allowed_vol(const Option& option, double quote, double true_vol);

}  // namespace clproof
