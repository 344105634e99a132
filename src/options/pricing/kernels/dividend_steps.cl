// Time steps between two ex-dates. Each is Crank and Nicolson's, of order four in space. The mesh
// moves with the drift, so the matrix has constant diagonals, and its two factors are running sums.
// The second goes from the exercise region outwards, which makes taking a maximum there exact
// (Brennan and Schwartz).

#if TEAM == 1
#define EACH_OWN_NODE(node) _Pragma("unroll 8") for (int node = 0; node < OWN_NODES; ++node)
#else
#define EACH_OWN_NODE(node) _Pragma("unroll") for (int node = 0; node < OWN_NODES; ++node)
#endif
#define IS_FIRST_MEMBER (MEMBER == 0)
#define IS_LAST_MEMBER (MEMBER == TEAM - 1)

typedef struct {
  reals first, second;
} message;

// Each member gets what those `offset` places away sent, or else `otherwise`.
INLINE message exchange(SHARED workspace* work, message sent, int first_offset, int second_offset,
                        message otherwise) {
  if (TEAM == 1) return otherwise;
  work->messages[0][MEMBER] = sent.first;
  work->messages[1][MEMBER] = sent.second;
  WAIT_FOR_TEAM();
  const uint first = MEMBER + first_offset, second = MEMBER + second_offset;
  if (first < TEAM) otherwise.first = work->messages[0][first];
  if (second < TEAM) otherwise.second = work->messages[1][second];
  WAIT_FOR_TEAM();
  return otherwise;
}

// A member's nodes turn the running sum x into max(first + factor x, second). Two such steps make
// another, so doubling joins them all. This gives the sum that reaches a member from `direction`.
INLINE reals sum_from(SHARED workspace* work, int direction, message own, reals factor,
                      reals start) {
  const message nothing = {(reals)(0), (reals)(0)};
  _Pragma("unroll") for (int away = 1; away < TEAM; away *= 2, factor *= factor) {
    const message theirs = exchange(work, own, direction * away, direction * away, nothing);
    if ((uint)(MEMBER + direction * away) < TEAM) {
      own.second = greater(fma(factor, theirs.second, own.first), own.second);
      own.first = fma(factor, theirs.first, own.first);
    }
  }
  const message starting = {start, start};
  const message found = exchange(work, own, direction, direction, starting);
  return greater(found.first, found.second);
}

// What all the steps on one mesh share.
typedef struct {
  reals ratio, per_ratio;  // Of neighbouring spots.
  reals bend, per_bend;    // The second difference of the spot, over the spot.
  reals per_rise;
  reals own_ratio;  // This member's first spot, over the mesh's.
} spacing;

INLINE spacing spacing_of(mesh at) {
  spacing s;
  s.ratio = exponential(at.step);
  s.per_ratio = 1.0 / s.ratio;
  s.bend = (s.ratio - 1) * (1 - s.per_ratio);
  s.per_bend = 1.0 / s.bend;
  s.per_rise = 1.0 / (s.ratio - 1);
  s.own_ratio = exp_minus_product(at.step, -FIRST_NODE);
  return s;
}

// `values` are this member's. `first_spot` is the mesh's, after the step.
INLINE void step_back(contract c, spacing s, reals duration, reals first_spot, masks active,
                      private reals* values, SHARED workspace* work) {
  // These weights are exact for a share, as they are for cash.
  const reals quarter = 0.25 * c.vol * c.vol * duration, square = quarter * quarter;
  const reals half_gain = quarter * fma(square, fma(square, (reals)(2.0 / 15), -1.0 / 3), 1.0);
  const reals diffusion = half_gain * (s.per_bend + 1.0 / 12);
  const reals implicit = diffusion - 1.0 / 12;
  const reals carry = 2 * implicit / (1 + 2 * implicit + sqrt(1 + 4 * implicit));
  const reals discount = exp_minus_product(c.rate, duration);
  const reals scale = discount * (1 - carry) * (1 - carry);
  const reals side = scale * (diffusion + 1.0 / 12);
  // An idle lane gets weights that leave it as it is.
  const reals own_weight = active ? scale - 2 * side : 1.0;
  const reals side_weight = active ? side : 0.0;
  const reals factor = active ? carry : 0.0;

  // Past either end, values are those of some shares and some cash.
  const reals low_shares = (values[1] - values[0]) * s.per_rise;
  const reals low_cash = values[0] - low_shares;
  const reals high_shares = (values[OWN_NODES - 1] - values[OWN_NODES - 2]) * s.per_rise * s.ratio;
  const reals high_cash = values[OWN_NODES - 1] - high_shares;
  const message ends = {values[OWN_NODES - 1], values[0]};
  const message past_ends = {fma(low_shares, s.per_ratio, low_cash),
                             fma(high_shares, s.ratio, high_cash)};
  const message beside = exchange(work, ends, -1, 1, past_ends);
  const reals from_top = discount * (1 - carry) * high_cash +
                         fma(side, s.bend, scale) * high_shares * s.ratio / (1 - carry * s.ratio);

  reals above = beside.second, here = values[OWN_NODES - 1];
  reals sum = IS_LAST_MEMBER ? from_top : (reals)(0);
  EACH_OWN_NODE(back) {
    const int node = OWN_NODES - 1 - back;
    const reals below = node > 0 ? values[max(node - 1, 0)] : beside.first;
    values[node] = sum = fma(factor, sum, fma(side_weight, above + below, own_weight * here));
    above = here;
    here = below;
  }

  const reals strike_leg = (active & c.american) ? c.sign : (reals)(INFINITY);
  const reals first_leg = c.sign * first_spot * s.own_ratio;
  const reals growth = (1 + half_gain) / (1 - half_gain);
  const reals from_bottom = greater(discount * fma(low_shares, s.per_ratio * growth, low_cash),
                                    first_leg * s.per_ratio - strike_leg);
#if TEAM == 1
  sum = from_bottom;
#else
  reals own_factor = 1;
  EACH_OWN_NODE(node) own_factor *= factor;
  const message falling = {sum, (reals)(-DBL_MAX)};
  sum = sum_from(work, 1, falling, own_factor, 0.0);
  EACH_OWN_NODE(back) values[OWN_NODES - 1 - back] += sum *= factor;

  // No value is as low as -1. A negative factor is so small that no sum outlasts a member's nodes.
  message rising = {IS_FIRST_MEMBER ? from_bottom : (reals)(0),
                    IS_FIRST_MEMBER ? from_bottom : (reals)(-1)};
  reals leg = first_leg;
  EACH_OWN_NODE(node) {
    rising.first = fma(factor, rising.first, values[node]);
    rising.second = greater(fma(factor, rising.second, values[node]), leg - strike_leg);
    leg *= s.ratio;
  }
  rising.first = factor < 0 ? (reals)(-1) : rising.first;
  sum = sum_from(work, -1, rising, own_factor, from_bottom);
#endif
  reals spot_leg = first_leg;
  EACH_OWN_NODE(node) {
    values[node] = sum = greater(fma(factor, sum, values[node]), spot_leg - strike_leg);
    spot_leg *= s.ratio;
  }
}

// Steps are short at the start, where corners are sharp, and at the end, which damps their ripples.
INLINE void march_back(contract c, reals duration, reals steps, private grid* g,
                       SHARED workspace* work) {
#if TEAM == 1
  SHARED reals* values = g->values->nodes;
#else
  reals values[OWN_NODES];
  EACH_OWN_NODE(node) values[node] = g->values->nodes[FIRST_NODE + node];
#endif
  const spacing s = spacing_of(g->at);
  const reals per_step = 1.0 / greater(steps, 1.0);
  reals done = 0;
  _Pragma("unroll 1") for (double step = 1; ANY(step <= steps); ++step) {
    const reals part = lesser(step * per_step, 1.0);
    const reals next = duration * part * part * (3 - 2 * part);
    const reals length = step <= steps ? next - done : 0.0;
    g->at.first *= exp_minus_product(log_drift(c), length);
    step_back(c, s, length, g->at.first, step <= steps, values, work);
    done = next;
  }
#if TEAM > 1
  EACH_OWN_NODE(node) g->values->nodes[FIRST_NODE + node] = values[node];
  WAIT_FOR_TEAM();
#endif
}
