#pragma once

namespace clproof::bounds {

// The domain. Spot and strike, plain and discounted, must also be finite.
inline constexpr double smallest_amount = 1e-300;
inline constexpr double largest_growth = 400;  // |rate x time| and |dividend x time|

// The promised accuracy; docs/pricing.md states it in full.
inline constexpr double absolute = 4e-15;
inline constexpr double relative = 1e-9;
inline constexpr double smallest_relative_price = 1e-100;
inline constexpr double smallest_relative_spread = 1e-4;
inline constexpr double greek_floor = 1e-100;
inline constexpr double relative_vol = 1e-12;
inline constexpr double largest_vol_error = 1e-4;

}  // namespace clproof::bounds
