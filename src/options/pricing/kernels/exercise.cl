// When an option may be exercised early: which rows need a boundary, and the limit with no spread.

// A call is the put that has spot and strike, and rate and dividend, exchanged.
INLINE unit_put as_unit_put(market m, reals sign, reals spread) {
  unit_put put;
  put.spread = spread;
  put.rate = m.time * (sign > 0 ? m.dividend : m.rate);
  put.dividend = m.time * (sign > 0 ? m.rate : m.dividend);
  put.moneyness = -sign * logarithm(m.spot, m.strike);
  return put;
}

// What the unit put's values are in units of.
INLINE reals unit_of(market m, reals sign) { return sign > 0 ? m.spot : m.strike; }

INLINE masks may_pay_early(unit_put put) {
  return greater(put.rate, put.rate - put.dividend) > SMALLEST_CARRY;
}

INLINE reals min_spread(unit_put put) {
  const reals drift = put.rate - put.dividend;
  return greater(greater(drift / DRIFT_AWAY, -drift / DRIFT_TOWARDS), SMALLEST_SPREAD);
}

// Whether the rates allow a boundary at some spread.
INLINE masks status_of_rates(unit_put put) {
  const masks modest = greater(fabs(put.rate), fabs(put.dividend)) <= LARGEST_CARRY;
  return put.rate < 0 ? (masks)(TWO_BOUNDARIES) : (modest ? (masks)(OK) : (masks)(UNSUPPORTED));
}

// Lanes with nothing to do get tame numbers, as others could slow the arithmetic.
INLINE unit_put mask_inputs(masks lanes, unit_put put) {
  put.spread = lanes ? put.spread : 0.25;
  put.rate = lanes ? put.rate : 0.05;
  put.dividend = lanes ? put.dividend : 0.0;
  put.moneyness = lanes ? put.moneyness : 0.0;
  return put;
}

// Exercise at a time that is certain.
typedef struct {
  reals time;
  reals spot_leg, strike_leg;  // Signed, so that the value is their difference.
} exercise;

INLINE exercise exercise_at(market m, reals sign, reals time) {
  exercise at;
  at.time = time;
  at.spot_leg = sign * m.spot * exp_minus_product(m.dividend, time);
  at.strike_leg = sign * m.strike * exp_minus_product(m.rate, time);
  return at;
}

INLINE reals value_of(exercise at) { return at.spot_leg - at.strike_leg; }

// With no spread, the best time before expiry is now, or when dividends and interest are equal.
INLINE reals best_time(market m, reals sign) {
  const masks turns = (m.rate * m.dividend > 0) & (m.rate != m.dividend);
  const reals gap = logarithm(m.strike, m.spot) + logarithm(fabs(m.rate), fabs(m.dividend));
  const reals turn = turns ? lesser(greater(gap / (m.rate - m.dividend), 0.0), m.time) : 0.0;
  return value_of(exercise_at(m, sign, turn)) > sign * (m.spot - m.strike) ? turn : 0.0;
}
