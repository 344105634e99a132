// The grids of an option on a share that pays cash. docs/options/dividends.md gives the method.
// Money is in units of the strike.

// These keep a price within about half its bound. With fewer steps for the nodes, gamma ripples.
#define CELLS 320
#define TIME_STEPS 80
// Each grid reaches this many deviations past the spots that it serves.
#define REACH 5.0
// A narrower grid's differences would be mostly rounding error.
#define MIN_GRID_WIDTH 2e-4
#define STENCIL 6
// A share that falls under a dividend this small bends its option's value too little to matter.
#define SMALL_CASH 0.01
// A dividend in this last part of an American call's life leaves two corners closer than a whole
// grid's nodes. So that part is then solved on grids that reach only a little way from the strike.
#define ENDGAME (1.0 / 64)
#define ENDGAME_REACH 2.0
// Beside an exercise boundary, the error grows with the carry and jumps from node to node. So past
// this carry, the first part of a life has its own fine grid, which smooths that out.
#define OPENING (1.0 / 32)
#define OPENING_CARRY 0.03

// Rows of `count` dividends, each a time and an amount, in order. Amounts of 0 pad a row.
typedef struct {
  global const double* numbers;
  uint count, rows;
  double elapsed;  // Years that have passed since the times were counted.
} schedules;

typedef struct {
  reals sign, time, rate, dividend, vol, per_strike;
  masks american;
  reals low_spot, high_spot;  // The spots that the solution must serve.
  schedules cash;
} contract;

typedef struct {
  reals time, amount;
  masks is_paid;
} payment;

INLINE payment payment_of(contract c, int index) {
  double times[WIDTH], amounts[WIDTH];
  _Pragma("unroll 1") for (uint lane = 0; lane < WIDTH; ++lane) {
    global const double* pair =
        c.cash.numbers + 2 * ((size_t)min(lane, c.cash.rows - 1) * c.cash.count + index);
    times[lane] = pair[0];
    amounts[lane] = pair[1];
  }
  payment paid;
  paid.time = LOAD(times) - c.cash.elapsed;
  paid.amount = LOAD(amounts) * c.per_strike;
  paid.is_paid = (paid.amount > 0) & (paid.time > 0) & (paid.time <= c.time);
  return paid;
}

INLINE reals log_drift(contract c) { return c.rate - c.dividend - 0.5 * c.vol * c.vol; }

// What exercise earns over the option's life, at most, for each unit of the strike.
INLINE reals exercise_carry(contract c) {
  const reals own_rate = c.sign > 0 ? c.dividend : c.rate;
  return c.american ? positive_part(greater(own_rate, c.sign * (c.dividend - c.rate))) * c.time
                    : 0.0;
}

// Node i is at the spot `first` exp(i step). Exercise is at the low nodes, so a call's step is
// negative.
typedef struct {
  reals first, step;
} mesh;

typedef union {
  reals nodes[CELLS];
  double lanes[CELLS * WIDTH];
} node_values;

// A GPU's thread has no fast memory for a whole grid. There a work-group is a team that solves one
// option, and each member takes some of the nodes.
#define OWN_NODES (CELLS / TEAM)
#if TEAM == 1
#define SHARED private
#define MEMBER 0
#define WAIT_FOR_TEAM()
#else
#define SHARED local
#define MEMBER ((int)get_local_id(0))
#define WAIT_FOR_TEAM() barrier(CLK_LOCAL_MEM_FENCE)
#endif
#define FIRST_NODE (MEMBER * OWN_NODES)

enum { BASE_GRID, VOL_UP_GRID, VOL_DOWN_GRID, RATE_GRID, DIVIDEND_GRID, GRIDS };

typedef struct {
  node_values grids[GREEKS ? GRIDS : 1];
  // What holding is worth just before a payment.
  node_values held;
  reals messages[2][TEAM];
} workspace;

typedef struct {
  mesh at;
  SHARED node_values* values;
} grid;

// Spans the spots that are in reach at `time`, after the first `payments` of the schedule. In the
// endgame, that is only up to `late_cash` and a few deviations from the strike.
INLINE mesh mesh_at(contract c, int payments, reals time, reals least_cash, reals late_cash) {
  reals low = c.low_spot, high = c.high_spot, before = 0;
  _Pragma("unroll 1") for (int index = 0; index <= payments; ++index) {
    payment paid = {time, (reals)(0), time == time};
    if (index < payments) paid = payment_of(c, index);
    const reals now = paid.is_paid ? lesser(paid.time, time) : before;
    const reals amount = paid.is_paid ? paid.amount : 0.0;
    const reals drift = log_drift(c) * (now - before);
    const reals reach = REACH * c.vol * (sqrt(now) - sqrt(before));
    low *= exponential(drift - reach);
    high *= exponential(drift + reach);
    // Far under the strike and every dividend that matters, values are on a line.
    low = greater(low - amount, lesser(low, 0.125 * lesser(amount, least_cash)));
    high = greater(high - amount, low);
    before = now;
  }
  const reals margin =
      exponential(fma(ENDGAME_REACH * c.vol, sqrt(c.time), fabs(log_drift(c)) * ENDGAME * c.time));
  const reals top = lesser(high, (1 + late_cash) * margin), bottom = greater(low, 1.0 / margin);
  const masks is_narrowed = (late_cash > 0) & (top > bottom);
  low = is_narrowed ? bottom : low;
  high = is_narrowed ? top : high;
  const reals width = logarithm(high, low) + MIN_GRID_WIDTH;
  mesh at;
  at.first = c.sign > 0 ? high * (1 + 0.5 * MIN_GRID_WIDTH) : low * (1 - 0.5 * MIN_GRID_WIDTH);
  at.step = -c.sign * width * (1.0 / (CELLS - 1));
  return at;
}

// Moves a mesh so that `corner` is `part` of a step past a node. The corner's error then moves
// smoothly as Greeks bump the inputs.
INLINE mesh aligned(mesh at, reals corner, double part) {
  const reals place = logarithm(corner, at.first) / at.step;
  at.first *= exponential((place - rint(place) - part) * at.step);
  return at;
}

// Interpolation is in the spot, not its logarithm, so that it is exact for a forward contract.
typedef struct {
  reals per_step;
  reals ratios[STENCIL];                // Each node's spot over the first one's.
  reals per_gap[STENCIL][STENCIL - 1];  // The reciprocals of their differences.
} stencil;

#define EACH_POINT(point, from) _Pragma("unroll") for (int point = from; point < STENCIL; ++point)

INLINE void make_stencil(private stencil* s, mesh at) {
  s->per_step = 1.0 / at.step;
  const reals ratio = exponential(at.step);
  s->ratios[0] = 1;
  EACH_POINT(point, 1) {
    s->ratios[point] = s->ratios[point - 1] * ratio;
    EACH_POINT(lower, 0) {
      if (lower < point) s->per_gap[point][lower] = 1.0 / (s->ratios[point] - s->ratios[lower]);
    }
  }
}

// A value, and its first three derivatives by the spot.
typedef struct {
  reals value, slope, second, third;
} curve;

// `place` is the spot's position among the nodes. No node before `lowest` is used.
INLINE curve interpolate_grid(grid g, private const stencil* s, reals spot, reals place,
                              reals lowest) {
  const reals nearest = ((place - 0.5 * (STENCIL - 1)) + ROUNDER) - ROUNDER;
  const reals base = lesser(greater(nearest, lowest), CELLS - STENCIL);
  int bases[WIDTH];
  STORE(VECTOR(convert_int)(base), bases);
  double found[STENCIL][WIDTH];
  _Pragma("unroll 1") for (int lane = 0; lane < WIDTH; ++lane) {
    EACH_POINT(point, 0) found[point][lane] = g.values->lanes[(bases[lane] + point) * WIDTH + lane];
  }
  reals terms[STENCIL];
  EACH_POINT(point, 0) terms[point] = LOAD(found[point]);
  EACH_POINT(lower, 0) {
    EACH_POINT(point, 1) {
      if (point > lower) terms[point] = (terms[point] - terms[lower]) * s->per_gap[point][lower];
    }
  }
  const reals per_base = exp_minus_product(base, g.at.step) / g.at.first;
  curve sum = {(reals)(0), (reals)(0), (reals)(0), (reals)(0)};
  EACH_POINT(back, 0) {
    const reals offset = fma(spot, per_base, -s->ratios[STENCIL - 1 - back]);
    sum.third = fma(sum.third, offset, 3 * sum.second);
    sum.second = fma(sum.second, offset, 2 * sum.slope);
    sum.slope = fma(sum.slope, offset, sum.value);
    sum.value = fma(sum.value, offset, terms[STENCIL - 1 - back]);
  }
  sum.slope *= per_base;
  sum.second *= per_base * per_base;
  sum.third *= per_base * per_base * per_base;
  return sum;
}
