// Prices, and with GREEKS their derivatives. With AMERICAN, early exercise adds to them.

#if AMERICAN
#define WITH_EXERCISE(name, value) \
  (early.status == OK ? (early.is_exercised ? 0.0 : (value)) + early.name : (reals)(NAN))
#else
#define WITH_EXERCISE(name, value) (value)
#endif
#define WRITE(column, value) \
  if (column) write_double(column, valid ? WITH_EXERCISE(column, value) : (reals)(NAN), own_rows)

kernel void price(OPTION_INPUTS, INPUT(double, vol), STYLE_INPUT global char* status,
                  global double* price, global double* call, global double* put
#if GREEKS
                  ,
                  global double* delta, global double* gamma, global double* vega,
                  global double* theta, global double* rho, global double* dividend_rho,
                  global double* vanna, global double* volga, global double* charm
#endif
) {
  const rows own_rows = rows_of_work_item(total);
  if (own_rows.count == 0) return;
  const reals vol = READ(vol, own_rows);
  const market m = READ_MARKET(own_rows);
  const reals root_time = sqrt(m.time);
  const reals spread = vol * root_time;
  masks valid = m.valid & (vol >= 0) & (spread <= DBL_MAX);
#if AMERICAN
  const reals style = read_char(style_column, all_style, own_rows);
  valid &= (style == 0) | (style == 1);
#endif

  const time_value_parts parts = time_value_of(m, spread);
  const reals time_value = valid ? parts.value : (reals)(NAN);
  const reals value = time_value + intrinsic_value(m, m.sign);
  masks outcome = valid ? (masks)(OK) : (masks)(OUT_OF_RANGE);

#if AMERICAN
  // The other type first, if it is wanted. A loop, so that the solver is compiled once.
  early_exercise early;
  reals own = 0, other = 0;
  _Pragma("unroll 1") for (int is_own = !call && !put; is_own < 2; ++is_own) {
    const reals sign = is_own ? m.sign : -m.sign;
    const masks wanted = (sign > 0 ? (reals)(is_own || call) : (reals)(is_own || put)) > 0;
    early = early_exercise_of(m, sign, vol, valid & wanted & (style == 1), on_forward,
                              GREEKS && is_own);
    outcome = early.status == OK ? outcome : early.status;
    other = own;
    own = valid ? american_price(early, time_value + intrinsic_value(m, sign)) : (reals)(NAN);
  }
  if (price) write_double(price, own, own_rows);
  if (call) write_double(call, m.sign > 0 ? own : other, own_rows);
  if (put) write_double(put, m.sign > 0 ? other : own, own_rows);
#else
  const reals forward_value = m.discounted_spot - m.discounted_strike;
  if (price) write_double(price, value, own_rows);
  if (call) write_double(call, time_value + positive_part(forward_value), own_rows);
  if (put) write_double(put, time_value + positive_part(-forward_value), own_rows);
#endif
  if (status) WRITE_STATUS(status, outcome, own_rows);

#if GREEKS
  // spot_leg = sign discounted_spot N(sign d1), strike_leg = sign discounted_strike N(sign d2).
  const reals centre = m.moneyness < 0 ? -parts.distance : parts.distance;
  const reals d1 = fma(spread, (reals)(0.5), centre);
  const reals d2 = fma(spread, (reals)(-0.5), centre);
  // Derivatives by the spot start from shares of it, which do not underflow when it is tiny.
  const reals per_spot = 1.0 / m.spot;
  const reals bell_share = m.low * per_spot * parts.gauss;
  const reals spot_tail = bell_share * (m.moneyness < 0 ? parts.tail.near : parts.tail.far);
  const reals strike_tail = parts.bell * (m.moneyness < 0 ? parts.tail.far : parts.tail.near);
  const reals shares =
      m.sign * (m.sign * d1 > 0 ? m.discounted_spot * per_spot - spot_tail : spot_tail);
  const reals spot_leg = shares * m.spot;
  const reals strike_leg =
      m.sign * (m.sign * d2 > 0 ? m.discounted_strike - strike_tail : strike_tail);

  // Terms that would be infinite, at the money with no spread, are left out.
  const reals density = bell_share * DENSITY_AT_ZERO;
  const masks smooth = (spread > 0) & (density > 0);
  // In two steps, because 1 / spread may overflow.
  const reals per_large_spread = 1.0 / (spread * 0x1p60);
#define OVER_SPREAD(x) ((x)*per_large_spread * 0x1p60)
  const reals plain_vega = parts.bell * DENSITY_AT_ZERO * root_time;
  // Adding 0 turns -0 into 0.
  WRITE(delta, shares + 0.0);
  WRITE(gamma, smooth ? OVER_SPREAD(density * per_spot) : 0.0);
  WRITE(vega, plain_vega + 0.0);
  WRITE(theta, m.dividend * spot_leg - m.rate * strike_leg -
                   (smooth ? 0.5 * DENSITY_AT_ZERO * parts.bell * vol * OVER_SPREAD(vol) : 0.0) +
                   0.0);
  WRITE(rho, m.time * (on_forward ? -value : strike_leg) + 0.0);
  WRITE(dividend_rho, on_forward ? (reals)(0) : 0.0 - m.time * spot_leg);
  WRITE(vanna, density * root_time * (smooth ? OVER_SPREAD(-d2) : 0.5) + 0.0);
  WRITE(volga, smooth ? OVER_SPREAD(plain_vega * d1 * d2 * root_time) + 0.0 : 0.0);
  WRITE(charm,
        m.dividend * shares -
            (smooth ? density * (OVER_SPREAD(m.rate - m.dividend) - 0.5 * d2 / m.time) : 0.0) +
            0.0);
#endif
}
