// European positions' total value as one power series in the logarithm of the spot shock. A
// position then costs its terms, however many shocks there are. docs/options/risk.md derives it.

// The shocks may reach this many deviations from their middle. The terms left out are then under
// 1e-15 of the strike.
#define SERIES_REACH 3.0
#define SERIES_TERMS 60

// Sums over positions of V, of V' and of the terms of V'' - V', with the shocks scaled to [-1, 1].
typedef struct {
  reals value, slope, bend[SERIES_TERMS];
} spot_series;

// `m` is the market at the middle shock, and `radius` the distance from it to either end.
INLINE void add_to_series(spot_series* series, market m, reals spread, reals quantity,
                          double radius) {
  const reals reach = radius / spread;
  const time_value_parts parts = time_value_of(m, spread);
  const reals price = parts.value + intrinsic_value(m, m.sign);
  const reals delta = european_delta(m, spread, parts);
  series->value = fma(quantity, price, series->value);
  series->slope = fma(quantity, radius * delta * m.spot, series->slope);
  // V'' - V' is a bell curve, whose terms follow Hermite's recurrence.
  const reals linear = fma(-m.moneyness / spread, reach, (reals)(0.5 * radius));
  const reals square = -reach * reach;
  reals before = 0, term = quantity * parts.bell * (DENSITY_AT_ZERO * radius * reach);
  _Pragma("unroll") for (int power = 0; power < SERIES_TERMS; ++power) {
    series->bend[power] += term;
    const double share = 1.0 / (power + 1);
    const reals next = fma(linear * share, term, square * share * before);
    before = term;
    term = next;
  }
}

// Turns `bend` into the terms of V itself, from the square on.
INLINE void integrate_series(spot_series* series, double radius) {
  reals term = series->slope;
  _Pragma("unroll") for (int power = 0; power < SERIES_TERMS; ++power) {
    term = fma(term, (reals)(radius * (power + 1)), series->bend[power]) *
           (1.0 / ((power + 1) * (power + 2)));
    series->bend[power] = term;
  }
}

INLINE reals series_value(const spot_series* series, reals at) {
  reals sum = 0;
  _Pragma("unroll") for (int power = SERIES_TERMS - 1; power >= 0; --power) sum =
      fma(sum, at, series->bend[power]);
  return fma(fma(sum, at, series->slope), at, series->value);
}
