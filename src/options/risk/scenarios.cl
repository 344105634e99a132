// Values positions under scenarios, and adds them up. A work-item takes a slice of the positions,
// one vol shock and horizon, and a tile of spot shocks. What does not depend on the spot is found
// once for the tile. Every sum has a fixed order, so totals are the same from run to run.

#define OUTPUTS (GREEKS ? 10 : 1)
#define IN_SERIES (!GREEKS && !AMERICAN && !DIVIDENDS)

// WIDTH positions.
typedef struct {
  reals sign, spot, strike, time, rate, dividend, vol, style, quantity;
} positions;

typedef struct {
  double factor, logarithm;
} spot_shock;

typedef struct {
  double vol_shock, years;
} horizon;

INLINE market shocked_market(market m, spot_shock shock) {
  m.spot *= shock.factor;
  m.discounted_spot *= shock.factor;
  m.moneyness += shock.logarithm;
  m.low = lesser(m.discounted_spot, m.discounted_strike);
  m.high = greater(m.discounted_spot, m.discounted_strike);
  return m;
}

#if DIVIDENDS
// The ratio of spots that one grid can serve. A wider grid is coarser, which a short life allows.
INLINE reals spot_window(contract c) {
  reals first = c.time;
  _Pragma("unroll 1") for (int index = 0; index < c.cash.count; ++index) {
    const payment paid = payment_of(c, index);
    first = paid.is_paid ? lesser(first, paid.time) : first;
  }
  const reals spread = c.vol * sqrt(c.time);
  const reals carry = greater(fabs(c.rate), fabs(c.dividend)) * c.time;
  const reals of_carry = greater(carry, 5 * exercise_carry(c)) * (1 / USUAL_CASH_CARRY);
  const reals difficulty = greater(greater(spread, of_carry), 0.01);
  const reals deviations = greater(2.4 * REACH / sqrt(difficulty) - 2 * REACH, 1.5);
  const reals width = greater(lesser(16 * c.vol * sqrt(first), deviations * spread), 0.002);
  return c.time > 0 ? exponential(width) : 1e100;
}
#endif

ATTRIBUTES kernel void value_positions(uint slices, uint spots, uint tile, uint horizons,
                                       int on_forward, uint cash_count,
                                       global const uint* slice_starts,
                                       global const positions* book, global const double* cash,
                                       global const spot_shock* all_shocks,
                                       global const horizon* all_horizons,
                                       global double* partial_sums) {
#if DIVIDENDS
  SHARED workspace work;
#endif
  const uint item = number_of_work_item() / TEAM;
  const uint tiles = (spots + tile - 1) / tile;
  // A spare team must not return before its barriers, as `rows_of_team` explains.
  const bool is_spare = item / horizons / tiles >= slices;
  if (TEAM == 1 && is_spare) return;
  const uint slice = is_spare ? 0 : item / horizons / tiles;
  const uint first_spot = item / horizons % tiles * tile;
  const horizon later = all_horizons[item % horizons];
  global const spot_shock* shocks = all_shocks + first_spot;
  const uint count = min(tile, spots - first_spot);

  reals sums[TILE * OUTPUTS];
  _Pragma("unroll 1") for (uint index = 0; index < count * OUTPUTS; ++index) sums[index] = 0;
#if IN_SERIES
  // The shocks are in rising order. A series repays its fixed cost over several shocks and rows.
  const spot_shock least = shocks[0], most = shocks[count - 1];
  const spot_shock middle = {sqrt(least.factor * most.factor),
                             0.5 * (least.logarithm + most.logarithm)};
  const double radius = 0.5 * (most.logarithm - least.logarithm);
  const bool has_series = count >= 8 && slice_starts[slice + 1] - slice_starts[slice] >= 4 &&
                          radius > 1e-3 && radius <= 1;
  spot_series series = {0};
#endif
  _Pragma("unroll 1") for (uint row = slice_starts[slice]; row < slice_starts[slice + 1]; ++row) {
    const positions held = book[row];
    const market m =
        market_of(held.sign, held.spot, held.strike, positive_part(held.time - later.years),
                  held.rate, held.dividend, on_forward, true);
    const reals vol = positive_part(held.vol + later.vol_shock);
    const reals root_time = sqrt(m.time), spread = vol * root_time;
    // A position that cannot be valued makes the total NaN.
    const masks valid = m.valid & (spread <= (DIVIDENDS ? LARGEST_CASH_SPREAD : DBL_MAX));
    const reals quantity = valid ? held.quantity : (reals)(NAN);
#if IN_SERIES
    if (has_series && !ANY(!(SERIES_REACH * spread >= radius))) {
      add_to_series(&series, shocked_market(m, middle), spread, quantity, radius);
      continue;
    }
#elif AMERICAN
    boundaries found;
    find_boundaries(&found, m, m.sign, vol, valid & (held.style == 1), true);
#elif DIVIDENDS
    const schedules payments = {cash + 2 * (size_t)cash_count * WIDTH * row, cash_count, WIDTH,
                                later.years};
    contract terms = contract_of(m, vol, held.style == 1, valid, payments);
    const reals window = spot_window(terms), unshocked = terms.low_spot;
    dividend_grids grids;
    uint served = 0;
#endif

    _Pragma("unroll 1") for (uint index = 0; index < count; ++index) {
      const market now = shocked_market(m, shocks[index]);
      greek_values greeks;
#if DIVIDENDS
      // The shocks are in rising order.
      if (index == served) {
        do ++served;
        while (served < count && !ANY(window * shocks[index].factor < shocks[served].factor));
        terms.low_spot = unshocked * shocks[index].factor;
        terms.high_spot = unshocked * shocks[served - 1].factor;
        solve_grids(&grids, terms, true, &work);
      }
      const dividend_value read = value_from_grids(&grids, now.spot, now.strike);
      const reals price = m.time > 0 ? read.price : intrinsic_value(now, m.sign);
      if (GREEKS) greeks = read.greeks;
#else
      const time_value_parts parts = time_value_of(now, spread);
      reals price = parts.value + intrinsic_value(now, m.sign);
      if (GREEKS) greeks = european_greeks(now, vol, root_time, parts, price, on_forward);
#endif
#if AMERICAN
      const early_exercise early = early_exercise_of(&found, now, m.sign, vol, on_forward);
      price = american_price(early, price);
      if (GREEKS) greeks = american_greeks(early, greeks);
#endif
      reals* sum = sums + index * OUTPUTS;
      *sum = fma(quantity, price, *sum);
#if GREEKS
      // An option that has expired is its exercise value.
      greek_values expired = {price > 0 ? m.sign : 0.0};
#define ADD_GREEK(name) ++sum, *sum = fma(quantity, m.time > 0 ? greeks.name : expired.name, *sum);
      EACH_GREEK(ADD_GREEK)
#endif
    }
  }
#if IN_SERIES
  if (has_series) {
    integrate_series(&series, radius);
    _Pragma("unroll 1") for (uint index = 0; index < count; ++index) {
      sums[index] += series_value(&series, (shocks[index].logarithm - middle.logarithm) / radius);
    }
  }
#endif

  if (is_spare || number_of_work_item() % TEAM != 0) return;
  // Neighbouring work-items write side by side.
  global double* out =
      partial_sums + ((size_t)slice * spots + first_spot) * OUTPUTS * horizons + item % horizons;
  _Pragma("unroll 1") for (uint index = 0; index < count * OUTPUTS; ++index) {
    double lanes[WIDTH], total = 0;
    STORE(sums[index], lanes);
    for (int lane = 0; lane < WIDTH; ++lane) total += lanes[lane];
    out[(size_t)index * horizons] = total;
  }
}

// Adds each run of slices, which is one group's, keeping the rounding errors (Knuth's two-sum).
kernel void add_slices(uint runs, uint numbers, global const uint* run_starts,
                       global const double* partial_sums, global double* totals) {
  const uint item = number_of_work_item();
  const uint run = item / numbers;
  if (run >= runs) return;
  double sum = 0, lost = 0;
  for (uint slice = run_starts[run]; slice < run_starts[run + 1]; ++slice) {
    const double term = partial_sums[(size_t)slice * numbers + item % numbers];
    const double next = sum + term, taken = next - sum;
    lost += (sum - (next - taken)) + (term - taken);
    sum = next;
  }
  totals[item] = sum + lost;
}
