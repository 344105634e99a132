// A European option's value over its intrinsic value. Only the option that is out of the money is
// computed, from the normal tails; docs/options/pricing.md derives the formula.

// Past this, exp(-d^2 / 2) is under 1e-297. Stopping there avoids slow subnormal arithmetic.
#define MAX_DEVIATION 37.0
#define MAX_TAIL_ARGUMENT 76.0

typedef struct {
  reals value;
  reals distance;  // |moneyness| / spread
  reals gauss;     // exp(-near^2 / 2)
  reals bell;      // gauss times the market's `low`
  tails tail;
} time_value_parts;

INLINE time_value_parts time_value_of(market m, reals spread) {
  // The floor turns time 0 and vol 0 into their limits.
  const reals distance = fabs(m.moneyness) / greater(spread, 1e-280);
  const reals near = fma(spread, (reals)(-0.5), distance);
  const reals far = fma(spread, (reals)(0.5), distance);
  const reals deviation = lesser(fabs(near), MAX_DEVIATION);
  const tails tail = scaled_tails(deviation, lesser(far, MAX_TAIL_ARGUMENT));
  // One exponential serves both tails: low exp(-near^2 / 2) = high exp(-far^2 / 2).
  const reals gauss =
      deviation < MAX_DEVIATION ? exp_minus_product(0.5 * deviation, deviation) : 0.0;
  const reals bell = m.low * gauss;
  const reals computed =
      near >= 0 ? bell * (tail.near - tail.far) : fma(-bell, tail.near + tail.far, m.low);
  const time_value_parts parts = {spread > 0 ? positive_part(computed) : 0.0, distance, gauss, bell,
                                  tail};
  return parts;
}
