// Takes a grid from expiry back to today, through each ex-date.

// Where a gain changes sign between two nodes, they misjudge the area under its positive part's
// corner, by Euler and Maclaurin's first term. This is the first node's share of making that up.
INLINE reals corner_share(reals gain, reals other) {
  const masks crosses = (gain > 0) != (other > 0);
  const reals part = crosses ? gain / (gain - other) : 1.0;
  return 0.5 * fabs(gain - other) * (part * (part - 1) + 1.0 / 6) * (1 - part);
}

// Fills `before` with the values that holding has just before a payment. Past the ends of a grid
// they are on a line, but a share cannot pay more than it is worth.
INLINE void hold_through(contract c, payment paid, grid after, grid before) {
  stencil s;
  make_stencil(&s, after.at);
  const reals discount = exp_minus_product(c.rate, c.time - paid.time);
  const reals worthless_put = c.american ? greater(discount, 1.0) : discount;
  const reals last = after.at.first * exp_minus_product(after.at.step, 1 - CELLS);
  const reals low = lesser(after.at.first, last), high = greater(after.at.first, last);
  const reals ratio = exponential(before.at.step), per_ratio = 1.0 / ratio;
  SHARED const reals* values = after.values->nodes;
  const reals first_slope = (values[1] - values[0]) * s.per_gap[1][0] / after.at.first;
  const reals last_slope =
      (values[CELLS - 1] - values[CELLS - 2]) * s.per_gap[1][0] * s.ratios[1] / last;
  reals spot = before.at.first * exp_minus_product(before.at.step, -FIRST_NODE);
  _Pragma("unroll 1") for (int node = FIRST_NODE; node < FIRST_NODE + OWN_NODES;
                           ++node, spot *= ratio) {
    // A put has a corner where nothing is left. The node under it takes the slope from the next.
    const reals own = spot - paid.amount, next = fma(spot, ratio, -paid.amount);
    const reals left = positive_part((own > 0) | (c.sign > 0) ? own : next);
    const reals inside = lesser(greater(left, low), high);
    const reals place = logarithm(inside, after.at.first) * s.per_step;
    const reals value = fma(left - inside, place < 1 ? first_slope : last_slope,
                            interpolate_grid(after, &s, inside, place, 0.0).value);
    const reals put =
        lesser((c.american & (left < low)) ? greater(value, 1 - left) : value, worthless_put);
    reals held = c.sign > 0 ? value : (own > 0 ? put : worthless_put);
    const reals other = own > 0 ? fma(spot, per_ratio, -paid.amount) : next;
    const masks is_corner = (c.sign < 0) & ((own > 0) != (other > 0));
    if (ANY(is_corner))
      held -= is_corner ? (worthless_put - put) / left * corner_share(own, other) : 0.0;
    before.values->nodes[node] = held;
  }
}

// Gives the lanes that are new the values of holding, or of exercise if they may and that is more.
INLINE void take_best(reals sign, masks is_new, masks may_exercise, SHARED const reals* held,
                      grid g) {
  const reals ratio = exponential(g.at.step);
  reals spot = g.at.first * exp_minus_product(g.at.step, -FIRST_NODE);
#define GAIN(spot, node) (may_exercise ? sign * ((spot)-1) - held[node] : -1.0)
  reals gain = GAIN(spot, FIRST_NODE);
  reals below = IS_FIRST_MEMBER ? gain : GAIN(spot / ratio, max(FIRST_NODE - 1, 0));
  _Pragma("unroll 1") for (int node = FIRST_NODE; node < FIRST_NODE + OWN_NODES; ++node) {
    spot *= ratio;
    const reals above = node == CELLS - 1 ? gain : GAIN(spot, min(node + 1, CELLS - 1));
    reals value = held[node] + positive_part(gain);
    if (ANY(((gain > 0) != (below > 0)) | ((gain > 0) != (above > 0))))
      value += corner_share(gain, below) + corner_share(gain, above);
    g.values->nodes[node] = is_new ? value : g.values->nodes[node];
    below = gain;
    gain = above;
  }
}

// An American call's dividends in the endgame, or 0 if it is not to have narrow grids there.
INLINE reals late_cash_of(contract c) {
  const reals spread = greater(c.vol * sqrt(c.time), 1e-9);
  masks narrows = c.american & (c.sign > 0);
  reals sum = 0;
  _Pragma("unroll 1") for (int index = 0; index < c.cash.count; ++index) {
    const payment paid = payment_of(c, index);
    const masks is_late = paid.is_paid & (paid.time > (1 - ENDGAME) * c.time);
    sum += is_late ? paid.amount : 0.0;
    // A yield under 0 makes holding pay again above some spot. A narrow grid would miss that gain.
    const reals left = c.time - paid.time, gain = greater(-c.dividend * left, 1e-30);
    const reals corner = greater(paid.amount - c.rate * left, gain) / gain;
    const reals away = (logarithm(corner, c.high_spot) - log_drift(c) * c.time) / spread - spread;
    const reals deviations = lesser(positive_part(away), 10.0);
    const reals missed = gain * c.high_spot * exp_minus_product(0.5 * deviations, deviations);
    narrows &= !(is_late & (missed > 0.25 * CASH_BOUND));
  }
  return narrows ? sum : 0.0;
}

INLINE reals least_cash_of(contract c) {
  reals least = 1;
  _Pragma("unroll 1") for (int index = 0; index < c.cash.count; ++index) {
    const payment paid = payment_of(c, index);
    least = paid.is_paid ? lesser(least, paid.amount) : least;
  }
  return greater(least, SMALL_CASH);
}

// Finds today's values. `effort` is the number of time steps if there is no dividend.
INLINE void solve_grid(contract c, double effort, private grid* g, SHARED workspace* work) {
  const reals endgame = (1 - ENDGAME) * c.time;
  const reals opening = (exercise_carry(c) > OPENING_CARRY ? OPENING : (reals)(1)) * c.time;
  const reals least_cash = least_cash_of(c);
  reals late_cash = late_cash_of(c);
  reals now = c.time;
  reals corner = 1;
  g->at = aligned(mesh_at(c, c.cash.count, now, least_cash, late_cash), corner, 0.1);
  _Pragma("unroll 1") for (int node = 0; node < OWN_NODES; ++node)
      work->held.nodes[FIRST_NODE + node] = 0;
  masks is_new = now == now, may_exercise = is_new;
  _Pragma("unroll 1") for (int ahead = c.cash.count;;) {
    WAIT_FOR_TEAM();
    if (ANY(is_new)) take_best(c.sign, is_new, may_exercise, work->held.nodes, *g);
    payment paid = {(reals)(0), (reals)(0), now == now};
    if (ahead > 0) paid = payment_of(c, ahead - 1);
    // The endgame's start and the opening's end are like payments of nothing.
    const reals pause = late_cash > 0 ? endgame : (now > opening ? opening : -1.0);
    const masks pauses = paid.is_paid & (paid.time <= pause);
    const payment nothing = {pause, (reals)(0), pauses};
    if (ANY(pauses)) {
      paid = nothing;
    } else {
      --ahead;
    }
    const reals duration = paid.is_paid ? now - paid.time : 0.0;
    const reals span =
        late_cash > 0 ? ENDGAME_REACH * ENDGAME_REACH / (REACH * REACH) * c.time : now;
    march_back(c, duration, duration > 0 ? ceil(effort * sqrt(duration / span)) : 0.0, g, work);
    if (ahead < 0) return;
    may_exercise = paid.is_paid & (paid.amount > 0) & c.american & (c.sign > 0);
    is_new = paid.is_paid;
    if (!ANY(is_new)) continue;
    paid.time = now = is_new ? paid.time : now;
    late_cash = pauses ? 0.0 : late_cash;
    // Near expiry, the payoff's corner is still sharp. Euler and Maclaurin's first term is 0 here.
    corner += is_new ? paid.amount : 0.0;
    const grid before = {aligned(mesh_at(c, ahead, now, least_cash, late_cash), corner, 0.2113),
                         &work->held};
    hold_through(c, paid, *g, before);
    g->at.first = is_new ? before.at.first : g->at.first;
    g->at.step = is_new ? before.at.step : g->at.step;
  }
}
