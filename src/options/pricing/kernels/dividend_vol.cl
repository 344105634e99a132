// The vol at which an option with cash dividends has a given price. The price's excess over its
// value at vol 0 is read as a European option's time value. That option's spread is then nearly
// proportional to the one that is sought, so a few secant steps find it.

#define MAX_SECANT_STEPS 40
#define SECANT_TOLERANCE 1e-4
#define MIN_MODEL_SPREAD 1e-7
#define MAX_MODEL_SPREAD 50.0
// The error of the price at vol 0, as a fraction of the strike.
#define FLOOR_ERROR 2e-7

// The European option with the same forward, in units of the strike.
INLINE market model_of(contract c) {
  reals spot = c.low_spot;
  _Pragma("unroll 1") for (int index = 0; index < c.cash.count; ++index) {
    const payment paid = payment_of(c, index);
    spot -= paid.is_paid ? paid.amount * exp_minus_product(c.rate - c.dividend, paid.time) : 0.0;
  }
  return market_of(c.sign, greater(spot, 0.1 * c.low_spot), 1.0, c.time, c.rate, c.dividend, false,
                   true);
}

// Bisection costs nothing beside a grid.
INLINE reals model_spread(market model, reals excess) {
  reals low = MIN_MODEL_SPREAD, high = MAX_MODEL_SPREAD;
  _Pragma("unroll 1") for (int halving = 0; halving < 32; ++halving) {
    const reals middle = sqrt(low * high);
    const masks under = time_value_of(model, middle).value < excess;
    low = under ? middle : low;
    high = under ? high : middle;
  }
  return low;
}

// It is under the price's bound for a short life, and is relative in the wings.
INLINE reals price_error(contract c, reals spread, reals min_price, reals excess) {
  const reals exercise_share = min_price > 0 ? 1.0 : lesser(100 * excess / spread, 1.0);
  const reals of_exercise = exercise_carry(c) * exercise_share;
  const reals of_spread =
      lesser(CASH_BOUND * spread * greater(spread, 1.0), fma(excess, (reals)(0.05), 1e-6 * spread));
  return fma(of_exercise, (reals)(CASH_BOUND / USUAL_CASH_CARRY), of_spread);
}

ATTRIBUTES kernel void implied_vol(OPTION_INPUTS, INPUT(double, quote), INPUT(char, style),
                                   INPUT(double, cash), global char* status, global double* vol) {
  SHARED workspace work;
  const rows own_rows = rows_of_team(total);
  if (TEAM == 1 && own_rows.count == 0) return;
  const market m = READ_MARKET(own_rows);
  contract c = READ_CONTRACT(m, 0.0, own_rows);
  const market model = model_of(c);
  const reals quote = READ(quote, own_rows) * c.per_strike;
  const reals at_expiry = (m.sign > 0 ? m.discounted_spot : m.discounted_strike) * c.per_strike;
  const reals at_once = c.american ? (m.sign > 0 ? c.low_spot : 1.0) : 0.0;
  const reals max_price = greater(at_once, at_expiry), headroom = max_price - quote;
  const reals root_time = sqrt(c.time);

  masks outcome = UNDETERMINED, active = m.valid & (headroom > 0);
  reals spread = 0, low = 0, high = INFINITY;
  reals min_price = 0, target = 0, last_spread = 0, last_reading = 0;
  // The first round is at vol 0, which needs few time steps.
  _Pragma("unroll 1") for (int step = 0; step == 0 || (step <= MAX_SECANT_STEPS && ANY(active));
                           ++step) {
    c.vol = active ? spread / root_time : 0.0;
    solved_grid solved;
    solve_for_today(c, step == 0 ? TIME_STEPS / 4 : TIME_STEPS, &work, 0, &solved);
    const reals value = read_grid(c, &solved, c.low_spot).at.value;
    if (step == 0) min_price = value;
    const reals excess = quote - min_price;
    // Both options then run out of time value together.
    const reals scale = model.low / greater(max_price - min_price, 1e-9);
    const reals reading = model_spread(model, scale * (step == 0 ? excess : value - min_price));
    if (step == 0) {
      target = reading;
      spread = lesser(target, LARGEST_CASH_SPREAD);
      // Less time value than this comes from past the grid's reach.
      active &= excess > greater(min_price > 0 ? FLOOR_ERROR : (reals)(0), 2e-6 * spread);
      continue;
    }

    const masks over = value > quote;
    low = over ? low : spread;
    high = over ? spread : high;
    const reals slope = (reading - last_reading) / (spread - last_spread);
    const masks sloped = (slope > 0) & (reading > MIN_MODEL_SPREAD);
    const reals secant = spread + (target - reading) / slope;
    const masks close = sloped & (fabs(secant - spread) <= SECANT_TOLERANCE * spread) &
                        (fabs(spread - last_spread) <= 0.03 * spread);
    const masks bracket_closed = high - low <= 1e-7 * spread;
    const reals wanted =
        (close | (sloped & (secant > low) & (secant < high))) ? secant : 0.5 * (low + high);
    const masks outside = !close & !over & (spread >= LARGEST_CASH_SPREAD);
    // The quote determines a vol only if the uncertainty of a price is a small change of vol.
    const reals vega =
        time_value_of(model, reading).bell * DENSITY_AT_ZERO * slope * root_time / scale;
    const masks determined =
        (close | bracket_closed) & sloped &
        (price_error(c, spread, min_price, excess) < 0.5 * LARGEST_CASH_VOL_ERROR * vega);
    outcome = (active & determined) ? (masks)(OK) : outcome;
    outcome = (active & outside) ? (masks)(UNSUPPORTED) : outcome;
    last_spread = spread;
    last_reading = reading;
    spread = active ? lesser(wanted, lesser(3 * spread, LARGEST_CASH_SPREAD)) : spread;
    active &= !(close | outside | bracket_closed);
  }

  if (!writes_results(total)) return;
  const reals noise = min_price > 0 ? FLOOR_ERROR * greater(c.low_spot, 1.0) : 0.0;
  outcome = quote < min_price - noise ? (masks)(BELOW_INTRINSIC) : outcome;
  outcome = headroom < -FLOOR_ERROR ? (masks)(ABOVE_UPPER_BOUND) : outcome;
  outcome = quote != quote ? (masks)(NO_QUOTE) : outcome;
  if (status) WRITE_STATUS(status, outcome, own_rows);
  write_double(vol, outcome == OK ? spread / root_time : (reals)(NAN), own_rows);
}
