#pragma once

#include <cstddef>

namespace clproof::options::bounds {

// The domain. Spot and strike, plain and discounted, must also be finite.
inline constexpr double smallest_amount = 1e-300;
inline constexpr double largest_growth = 400;  // |rate x time| and |dividend x time|

// The promised accuracy; docs/options/pricing.md states it in full.
inline constexpr double absolute = 4e-15;
inline constexpr double relative = 1e-9;
inline constexpr double smallest_relative_price = 1e-100;
inline constexpr double smallest_relative_spread = 1e-4;
inline constexpr double price_floor = 1e-322;  // Doubles are sparse down here.
inline constexpr double greek_floor = 1e-100;
inline constexpr double smallest_density = 1e-280;
inline constexpr double relative_vol = 1e-12;
inline constexpr double largest_vol_error = 1e-4;

// Where early exercise is priced. Carry is rate x time or dividend x time, spread is vol x
// sqrt(time), and drift is the difference of the carries over the spread.
inline constexpr double smallest_carry = 1e-16;           // Under this, exercise gains nothing.
inline constexpr double smallest_american_spread = 1e-9;  // Under this, the spread counts as 0.
inline constexpr double largest_american_spread = 5;
inline constexpr double largest_carry = 8;
inline constexpr double drift_away = 1000;  // Drift away from the exercise boundary.
inline constexpr double drift_towards = 15;

// The promised accuracy of American options; docs/options/american.md states it in full.
inline constexpr double american = 1e-6;  // A fraction of the strike.
inline constexpr double american_premium = 1e-3;
inline constexpr double american_greek = 1e-3;
inline constexpr double american_relative_greek = 1e-2;
inline constexpr double usual_carry = 5;         // A multiple of the spread.
inline constexpr double beside_boundary = 1e-2;  // A multiple of the spread.
inline constexpr double american_vol = 1e-6;
inline constexpr double largest_american_vol_error = 1e-3;

// Where cash dividends are priced, and how well; docs/options/dividends.md states it in full.
inline constexpr std::size_t max_cash_dividends = 128;
inline constexpr double largest_cash_spread = 4;
inline constexpr double largest_cash_carry = 1;
inline constexpr double largest_cash_moneyness = 1e4;  // Spot over strike, or the reverse.
inline constexpr double largest_cash_amount = 0.5;     // One dividend, over the strike.
inline constexpr double cash = 2e-5;  // A fraction of the strike. It grows past the next two.
inline constexpr double usual_cash_variance = 1.28;
inline constexpr double usual_cash_carry = 0.2;
inline constexpr double usual_cash_drift = 1.5;
inline constexpr double cash_delta = 2e-3;
inline constexpr double cash_greek = 5e-3;
inline constexpr double cash_relative_greek = 2e-2;
inline constexpr double cash_beside_boundary = 0.25;  // Of the spread up to the first dividend.
inline constexpr double largest_cash_vol_error = 5e-3;

// What shocks and sums add to the error of a total, as a fraction of each spot or strike.
inline constexpr double total = 1e-13;

}  // namespace clproof::options::bounds
