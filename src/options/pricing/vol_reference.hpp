#pragma once

#include "options/pricing/reference.hpp"

#include <vector>

namespace clproof::options {

/// The vol that gives a quote, from a guess near it. The bound is NaN if no vol may be given, and
/// infinite if the reference cannot tell.
BoundedValue vol_near(const Option& option, double quote, double guess);

/// Whether `status` truly explains the lack of a vol. Within rounding of a bound, either side does.
bool explains(Status status, const Option& option, double quote);

/// What those two accept for a valid option whose quote is its price at `true_vol`.
struct AllowedVol {
  /// Its bound is NaN if no vol may be given.
  BoundedValue vol;
  /// The statuses that may come in place of a vol, in order.
  std::vector<Status> excuses;
};
AllowedVol allowed_vol(const Option& option, double quote, double true_vol);

}  // namespace clproof::options
