#pragma once

#include "options/pricing/option.hpp"

#include <array>

namespace clproof::options {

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
  /// No price may be under this, however near it is.
  long double least = 0;
  /// The reference could not reach the accuracy that it needs, so every bound is infinite.
  bool unsettled = false;
};

/// What is wanted besides the price. An American option's derivatives take time.
enum class Derivatives { none, vega, all };

/// The textbook formulas in long double with the C library's erfc: nothing shared with the kernels.
/// The option must be valid. Its style is ignored.
ReferenceValuation european_valuation(const Option& option, long double vol);

/// The reference for the option's style.
ReferenceValuation reference_valuation(const Option& option, long double vol,
                                       Derivatives derivatives = Derivatives::all);

}  // namespace clproof::options
