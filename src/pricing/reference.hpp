#pragma once

#include "pricing/option.hpp"

#include <array>

namespace clproof {

/// A true value, and how far from it a result may be.
struct BoundedValue {
  long double value = 0;
  long double bound = 0;
};

struct ReferenceValuation {
  BoundedValue price;
  /// In the order of `greeks`. The bounds are infinite where none is promised.
  std::array<BoundedValue, greeks.size()> derivatives;
  long double vega = 0;
};

/// The textbook formulas in long double with the C library's erfc: nothing shared with the kernels.
/// The option must be valid.
ReferenceValuation reference_valuation(const Option& option, long double vol);

/// The vol that gives `quote`, by bisection. The quote must be within the no-arbitrage bounds.
long double reference_vol(const Option& option, double quote);

}  // namespace clproof
