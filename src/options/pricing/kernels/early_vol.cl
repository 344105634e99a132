// The spread at which an option that may be exercised early has a given price.

#define MAX_AMERICAN_STEPS 48
#define AMERICAN_STEP_TOLERANCE 2e-4
// Under this a premium has no relative accuracy.
#define PREMIUM_FLOOR 1e-12

typedef struct {
  masks outcome;
  reals spread;
} solution;

// Starts from the European solution, which is never too low. Just above the minimum price the
// excess grows as a square, so Newton's method works on its root.
INLINE solution american_solution(market m, reals quote, masks american, solution european) {
  unit_put put = as_unit_put(m, m.sign, european.spread);
  const masks early = american & may_pay_early(put) & (quote == quote);
  if (!ANY(early)) return european;
  const reals unit = unit_of(m, m.sign);
  const reals noise = ABSOLUTE_BOUND * greater(m.high, greater(m.spot, m.strike));
  const reals intrinsic = intrinsic_value(m, m.sign);
  const reals min_price =
      greater(value_of(exercise_at(m, m.sign, best_time(m, m.sign))), intrinsic);
  const masks at_once = min_price == m.sign * (m.spot - m.strike);
  const reals excess = quote - min_price;
  const reals headroom =
      greater(unit, m.sign > 0 ? m.discounted_spot : m.discounted_strike) - quote;
  const masks of_rates = status_of_rates(put);
  const reals lowest = min_spread(put);
  masks active = early & (of_rates == OK) & (excess > noise) & (headroom > noise);
  put.spread = european.outcome == ABOVE_UPPER_BOUND
                   ? (reals)(LARGEST_SPREAD)
                   : lesser(greater(put.spread, lowest), LARGEST_SPREAD);
  put = mask_inputs(active, put);

  masks outcome = UNDETERMINED;
  reals low = 0, high = INFINITY, predicted_slope = 0;
  reals depth[NODES], slope[NODES];
  EACH_NODE(node) slope[node] = 0;
  guess_boundary(within_horizon(put), depth);
  _Pragma("unroll 1") for (int step = 0; step < MAX_AMERICAN_STEPS && ANY(active); ++step) {
    const unit_put cut = within_horizon(put);
    const masks failed = solve_boundary(cut, active, BOUNDARY_TOLERANCE, depth, slope);
    const premium found = premium_of(cut, depth, slope);
    const time_value_parts parts = time_value_of(m, put.spread);
    const reals added = unit * positive_part(found.value);
    const reals above = found.exercised ? 0.0 : (intrinsic - min_price) + parts.value + added;
    const reals by_spread =
        fma(parts.bell, (reals)(DENSITY_AT_ZERO), unit * found.by_spread / put.spread);
    const masks over = above > excess;
    low = over ? low : put.spread;
    high = over ? put.spread : high;
    // The price has a step, as small as its error, where the boundary passes the spot. The slope
    // at a solution beside it is better predicted from further up.
    const masks clear = over & at_once & (above > 10 * AMERICAN_BOUND * m.strike);
    predicted_slope = clear ? by_spread * sqrt(excess / above) : predicted_slope;
    const masks bracket_closed = high - low < 1e-6 * low;

    const masks sloped = (above > 0) & (by_spread > 0);
    const reals change = 2 * above * (sqrt(excess / above) - 1) / by_spread;
    const masks close = sloped & (fabs(change) <= AMERICAN_STEP_TOLERANCE * put.spread);
    const reals newton = put.spread + change;
    const reals wanted =
        (close | (sloped & (newton > low) & (newton < high))) ? newton : 0.5 * (low + high);
    const reals next = lesser(greater(wanted, greater(put.spread / 3, lowest)),
                              lesser(3 * put.spread, LARGEST_SPREAD));
    const masks outside = !close & (over ? put.spread <= lowest : put.spread >= LARGEST_SPREAD);
    // The quote determines a vol only if the uncertainty of a price is a small change of vol.
    const reals uncertainty =
        lesser(AMERICAN_BOUND * m.strike, PREMIUM_BOUND * added) + PREMIUM_FLOOR * unit + noise;
    const masks determined = (close | bracket_closed) &
                             (uncertainty < 1.1 * LARGEST_AMERICAN_VOL_ERROR *
                                                greater(by_spread, predicted_slope) * sqrt(m.time));
    outcome = (active & determined) ? (masks)(OK) : outcome;
    outcome = (active & (outside | failed)) ? (masks)(UNSUPPORTED) : outcome;
    follow_spread(active ? next / put.spread : 1.0, depth, slope);
    put.spread = active ? next : put.spread;
    active &= !(close | outside | failed | bracket_closed);
  }

  outcome = of_rates == OK ? outcome : of_rates;
  outcome = ((excess < -noise) | (quote < 0)) ? (masks)(BELOW_INTRINSIC) : outcome;
  outcome = headroom < -noise ? (masks)(ABOVE_UPPER_BOUND) : outcome;
  solution result;
  result.outcome = early ? outcome : european.outcome;
  result.spread = early ? put.spread : european.spread;
  return result;
}
