#include "options/pricing/reference.hpp"

#include "options/pricing/bounds.hpp"

#include <cmath>
#include <initializer_list>
#include <limits>
#include <numbers>

namespace clproof::options {
namespace {

using Real = long double;
static_assert(std::numeric_limits<Real>::digits >= 64, "the reference must outdo the kernels");

Real normal_cdf(Real x) { return std::erfc(-x / std::numbers::sqrt2_v<Real>) / 2; }

Real normal_density(Real x) {
  return std::exp(-x * x / 2) * std::numbers::inv_sqrtpi_v<Real> / std::numbers::sqrt2_v<Real>;
}

// A Greek that can change sign is only as accurate as its largest term.
BoundedValue sum_of(std::initializer_list<Real> terms) {
  BoundedValue sum;
  for (const Real term : terms) {
    sum.value += term;
    sum.bound = std::max(sum.bound, bounds::relative * std::abs(term));
  }
  return sum;
}

}  // namespace

ReferenceValuation european_valuation(const Option& option, Real vol) {
  const Real sign = option.sign();
  const Real spot = option.spot;
  const Real time = option.time;
  const Real rate = option.rate;
  const Real dividend = option.dividend;
  const Real discounted_spot = spot * std::exp(-dividend * time);
  const Real discounted_strike = option.strike * std::exp(-rate * time);
  const Real spread = vol * std::sqrt(time);

  ReferenceValuation result;
  result.price.bound = bounds::absolute * std::max(discounted_spot, discounted_strike);
  result.derivatives.fill({0, std::numeric_limits<Real>::infinity()});
  if (spread == 0) {
    result.price.value = std::max<Real>(sign * (discounted_spot - discounted_strike), 0);
    return result;
  }

  const Real log_term = std::log(spot / option.strike) / spread;
  const Real drift_term = (rate - dividend) * time / spread;
  const Real centre = log_term + drift_term;
  const Real d1 = centre + spread / 2;
  const Real d2 = centre - spread / 2;
  const Real spot_leg = sign * discounted_spot * normal_cdf(sign * d1);
  const Real strike_leg = sign * discounted_strike * normal_cdf(sign * d2);
  const Real density = discounted_spot * normal_density(d1);
  const Real price = std::max<Real>(spot_leg - strike_leg, 0);
  result.price.value = price;
  result.vega = density * std::sqrt(time);

  const Real vanna_unit = -density / spot / vol;
  const Real volga_unit = result.vega / vol;
  const Real charm_unit = density / spot / (2 * time);
  result.derivatives = {
      sum_of({spot_leg / spot}),
      sum_of({density / (spot * spot * spread)}),
      sum_of({result.vega}),
      sum_of({-density * vol / (2 * std::sqrt(time)), dividend * spot_leg, -rate * strike_leg}),
      sum_of({time * (option.on_forward ? -price : strike_leg)}),
      sum_of({option.on_forward ? 0 : -time * spot_leg}),
      sum_of({vanna_unit * log_term, vanna_unit * drift_term, -vanna_unit * spread / 2}),
      sum_of({volga_unit * log_term * centre, volga_unit * drift_term * centre,
              -volga_unit * spread * spread / 4}),
      sum_of({dividend * spot_leg / spot, charm_unit * log_term, -charm_unit * drift_term,
              -charm_unit * spread / 2}),
  };
  // A normal density underflows, however large an amount it then meets.
  const Real largest = std::max({discounted_spot, discounted_strike, 1 / spot});
  for (BoundedValue& greek : result.derivatives) {
    greek.bound += bounds::greek_floor + bounds::smallest_density * largest;
  }
  if (price < bounds::smallest_relative_price * spot || spread < bounds::smallest_relative_spread) {
    for (BoundedValue& greek : result.derivatives)
      greek.bound = std::numeric_limits<Real>::infinity();
  } else {
    result.price.bound =
        std::min(result.price.bound, bounds::relative * price) + bounds::price_floor;
  }
  return result;
}

}  // namespace clproof::options
