// The Greeks, and their values for a European option.

#define EACH_GREEK(DO) \
  DO(delta) DO(gamma) DO(vega) DO(theta) DO(rho) DO(dividend_rho) DO(vanna) DO(volga) DO(charm)

#define GREEK_MEMBER(name) reals name;
typedef struct {
  EACH_GREEK(GREEK_MEMBER)
} greek_values;

// A pricing kernel's outputs.
#define GREEK_OUTPUT(name) , global double* name
#define WRITE_GREEK(name) \
  if (name) write_double(name, valid ? greeks.name : (reals)(NAN), own_rows);
#if GREEKS
#define GREEK_OUTPUTS EACH_GREEK(GREEK_OUTPUT)
#else
#define GREEK_OUTPUTS
#endif

// Derivatives by the spot start from shares of it, which do not underflow when it is tiny.
INLINE reals european_delta(market m, reals spread, time_value_parts parts) {
  const reals d1 = fma(spread, (reals)(0.5), m.moneyness < 0 ? -parts.distance : parts.distance);
  const reals per_spot = 1.0 / m.spot;
  const reals tail =
      m.low * per_spot * parts.gauss * (m.moneyness < 0 ? parts.tail.near : parts.tail.far);
  return m.sign * (m.sign * d1 > 0 ? m.discounted_spot * per_spot - tail : tail);
}

INLINE greek_values european_greeks(market m, reals vol, reals root_time, time_value_parts parts,
                                    reals price, bool on_forward) {
  const reals spread = vol * root_time;
  // spot_leg = sign discounted_spot N(sign d1), strike_leg = sign discounted_strike N(sign d2).
  const reals centre = m.moneyness < 0 ? -parts.distance : parts.distance;
  const reals d1 = fma(spread, (reals)(0.5), centre);
  const reals d2 = fma(spread, (reals)(-0.5), centre);
  const reals per_spot = 1.0 / m.spot;
  const reals strike_tail = parts.bell * (m.moneyness < 0 ? parts.tail.far : parts.tail.near);
  const reals shares = european_delta(m, spread, parts);
  const reals spot_leg = shares * m.spot;
  const reals strike_leg =
      m.sign * (m.sign * d2 > 0 ? m.discounted_strike - strike_tail : strike_tail);

  // Terms that would be infinite, at the money with no spread, are left out.
  const reals density = m.low * per_spot * parts.gauss * DENSITY_AT_ZERO;
  const masks smooth = (spread > 0) & (density > 0);
  // In two steps, because 1 / spread may overflow.
  const reals per_large_spread = 1.0 / (spread * 0x1p60);
#define OVER_SPREAD(x) ((x)*per_large_spread * 0x1p60)
  const reals plain_vega = parts.bell * DENSITY_AT_ZERO * root_time;
  greek_values greeks;
  // Adding 0 turns -0 into 0.
  greeks.delta = shares + 0.0;
  greeks.gamma = smooth ? OVER_SPREAD(density * per_spot) : 0.0;
  greeks.vega = plain_vega + 0.0;
  greeks.theta = m.dividend * spot_leg - m.rate * strike_leg -
                 (smooth ? 0.5 * DENSITY_AT_ZERO * parts.bell * vol * OVER_SPREAD(vol) : 0.0) + 0.0;
  greeks.rho = m.time * (on_forward ? -price : strike_leg) + 0.0;
  greeks.dividend_rho = on_forward ? (reals)(0) : 0.0 - m.time * spot_leg;
  greeks.vanna = density * root_time * (smooth ? OVER_SPREAD(-d2) : 0.5) + 0.0;
  greeks.volga = smooth ? OVER_SPREAD(plain_vega * d1 * d2 * root_time) + 0.0 : 0.0;
  greeks.charm = m.dividend * shares -
                 (smooth ? density * (OVER_SPREAD(m.rate - m.dividend) - 0.5 * d2 / m.time) : 0.0) +
                 0.0;
  return greeks;
}
