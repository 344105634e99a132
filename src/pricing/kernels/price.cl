// Prices, and with GREEKS their derivatives. docs/pricing.md derives the form used here: only the
// option that is out of the money is computed, from the normal tails, and parity gives the other.

// Past this, exp(-d^2 / 2) is under 1e-297. Stopping there avoids slow subnormal arithmetic.
#define LAST_DEVIATION 37.0
#define LAST_TAIL 76.0

#define WRITE(column, value) \
  if (column) write_double(column, valid ? (value) : (reals)(NAN), mine)

kernel void price(OPTION_INPUTS, INPUT(double, vol), global char* status, global double* price,
                  global double* call, global double* put
#if GREEKS
                  ,
                  global double* delta, global double* gamma, global double* vega,
                  global double* theta, global double* rho, global double* dividend_rho,
                  global double* vanna, global double* volga, global double* charm
#endif
) {
  const rows mine = rows_of_work_item(total);
  if (mine.count == 0) return;
  const reals vol = READ(vol, mine);
  const market m = READ_MARKET(mine);
  const reals root_time = sqrt(m.time);
  const reals spread = vol * root_time;
  const masks valid = m.valid & (vol >= 0) & (spread <= DBL_MAX);

  // The floor turns time 0 and vol 0 into their limits.
  const reals distance = fabs(m.moneyness) / greater(spread, 1e-280);
  const reals near = fma(spread, (reals)(-0.5), distance);
  const reals far = fma(spread, (reals)(0.5), distance);
  const reals deviation = lesser(fabs(near), LAST_DEVIATION);
  const tails tail = scaled_tails(deviation, lesser(far, LAST_TAIL));
  // One exponential serves both tails: low exp(-near^2 / 2) = high exp(-far^2 / 2).
  const reals bell =
      (deviation < LAST_DEVIATION ? m.low : 0.0) * exp_minus_product(0.5 * deviation, deviation);
  const reals computed =
      near >= 0 ? bell * (tail.near - tail.far) : fma(-bell, tail.near + tail.far, m.low);
  const reals time_value = valid ? (spread > 0 ? positive_part(computed) : 0.0) : (reals)(NAN);
  const reals value = time_value + intrinsic_value(m, m.sign);

  if (status) WRITE_STATUS(status, valid ? (masks)(OK) : (masks)(OUT_OF_RANGE), mine);
  const reals forward_value = m.discounted_spot - m.discounted_strike;
  if (price) write_double(price, value, mine);
  if (call) write_double(call, time_value + positive_part(forward_value), mine);
  if (put) write_double(put, time_value + positive_part(-forward_value), mine);

#if GREEKS
  // spot_leg = sign discounted_spot N(sign d1), strike_leg = sign discounted_strike N(sign d2).
  const reals centre = m.moneyness < 0 ? -distance : distance;
  const reals d1 = fma(spread, (reals)(0.5), centre);
  const reals d2 = fma(spread, (reals)(-0.5), centre);
  const reals spot_tail = bell * (m.moneyness < 0 ? tail.near : tail.far);
  const reals strike_tail = bell * (m.moneyness < 0 ? tail.far : tail.near);
  const reals spot_leg = m.sign * (m.sign * d1 > 0 ? m.discounted_spot - spot_tail : spot_tail);
  const reals strike_leg =
      m.sign * (m.sign * d2 > 0 ? m.discounted_strike - strike_tail : strike_tail);

  // Terms that would be infinite, at the money with no spread, are left out.
  const reals density = bell * DENSITY_AT_ZERO;
  const masks smooth = (spread > 0) & (density > 0);
  const reals per_spot = 1.0 / m.spot;
  const reals per_spread = 1.0 / spread;
  const reals plain_vega = density * root_time;
  // Adding 0 turns -0 into 0.
  WRITE(delta, spot_leg * per_spot + 0.0);
  WRITE(gamma, smooth ? density * per_spot * per_spot * per_spread : 0.0);
  WRITE(vega, plain_vega + 0.0);
  WRITE(theta, m.dividend * spot_leg - m.rate * strike_leg -
                   (smooth ? 0.5 * density * vol * (vol * per_spread) : 0.0) + 0.0);
  WRITE(rho, m.time * (on_forward ? -value : strike_leg) + 0.0);
  WRITE(dividend_rho, on_forward ? (reals)(0) : 0.0 - m.time * spot_leg);
  WRITE(vanna, plain_vega * per_spot * (smooth ? -d2 * per_spread : 0.5) + 0.0);
  WRITE(volga, smooth ? plain_vega * d1 * d2 * (root_time * per_spread) + 0.0 : 0.0);
  WRITE(charm,
        per_spot * (m.dividend * spot_leg -
                    (smooth ? density * ((m.rate - m.dividend) * per_spread - 0.5 * d2 / m.time)
                            : 0.0)) +
            0.0);
#endif
}
