#pragma once

#include <cstddef>

namespace clproof::options {

/// An American option with strike 1 and time 1 that has one exercise boundary.
struct UnitOption {
  double sign = -1;  ///< 1 for a call.
  double spread = 0;
  double rate = 0;
  double dividend = 0;
  double moneyness = 0;  ///< ln(spot / strike)
};

/// What early exercise adds to the European price, and its derivatives by moneyness. Just past the
/// boundary they continue smoothly.
struct Premium {
  double value = 0;
  double slope = 0;
  double curvature = 0;
  /// How far in moneyness the spot is from the boundary. Negative where the option is exercised.
  double gap = 0;
};

/// Solves Black and Scholes's equation by finite differences, on a mesh that follows the boundary,
/// with `steps` in each of time and moneyness. The error falls as 1 / steps^2.
Premium front_fixing_premium(const UnitOption& option, std::size_t steps);

}  // namespace clproof::options
