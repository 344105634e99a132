// A step of z <- z^2 + c, for CHAINS independent vectors of samples.

#define FOR_EACH_CHAIN(k) _Pragma("unroll") for (int k = 0; k < CHAINS; ++k)

// With only 16 registers, a compiler would keep c in them and spill z, whose latency matters.
#if WIDTH > 1 && defined(__x86_64__) && !defined(__AVX512F__)
#define RELOADED volatile
#else
#define RELOADED
#endif

// z, and for distance estimates dz/dc too.
#if DISTANCES
typedef struct {
  reals x, y, dx, dy;
} points;
#define PARTS 4
#define COPY_POINTS(to, from) \
  ((to).x = (from).x, (to).y = (from).y, (to).dx = (from).dx, (to).dy = (from).dy)
#else
typedef struct {
  reals x, y;
} points;
#define PARTS 2
#define COPY_POINTS(to, from) ((to).x = (from).x, (to).y = (from).y)
#endif

// It updates z in place, because Rusticl 25.0 loses a struct that is assigned whole in nested
// loops. Doubling last, not first, lets a GPU read fewer registers.
INLINE void advance(points* z, reals cx, reals half_cy) {
  const reals half_y = MULTIPLY_ADD(z->x, z->y, half_cy);
  z->x = MULTIPLY_ADD(z->x, z->x, MULTIPLY_ADD(-z->y, z->y, cx));
  z->y = half_y + half_y;
}

INLINE points next_point(points z, reals cx, reals half_cy) {
  points next = z;
#if DISTANCES
  advance_derivative(&next.dx, &next.dy, z.x + z.x, z.y + z.y, 1);
#endif
  advance(&next, cx, half_cy);
  return next;
}

INLINE reals norm_of(points z) { return MULTIPLY_ADD(z.x, z.x, z.y * z.y); }

// A GPU compares doubles on the units that multiply them, but integers on idle ones.
#if DOUBLE && WIDTH == 1
INLINE masks is_inside(points z) { return as_ulong(norm_of(z)) <= as_ulong(4.0); }
INLINE masks is_same(points a, points b) {
  return (as_ulong(a.x) == as_ulong(b.x)) & (as_ulong(a.y) == as_ulong(b.y));
}
#else
INLINE masks is_inside(points z) { return norm_of(z) <= 4; }
INLINE masks is_same(points a, points b) { return (a.x == b.x) & (a.y == b.y); }
#endif

INLINE points choose(masks first, points a, points b) {
  points chosen;
  chosen.x = first ? a.x : b.x;
  chosen.y = first ? a.y : b.y;
#if DISTANCES
  chosen.dx = first ? a.dx : b.dx;
  chosen.dy = first ? a.dy : b.dy;
#endif
  return chosen;
}

// An orbit that passes |z| = 2 never returns, so one test after a batch is enough. Only when |c| is
// within rounding of 2 could rounding bring it back; those lanes are tested at every step.
#if DOUBLE
#define MAX_BATCHED_NORM (4 - 0x1p-45)
#else
#define MAX_BATCHED_NORM (4 - 0x1p-16f)
#endif

// The main cardioid and the period-2 bulb, less a margin that dwarfs an orbit's rounding errors.
INLINE masks surely_interior(points c) {
  const real margin = 0x1p-12f;
  const reals y2 = c.y * c.y;
  const reals x = c.x - (real)0.25f;
  const reals q = x * x + y2;
  const reals from_bulb = c.x + 1;
  return (q * (q + x) + margin < y2 * (real)0.25f) |
         (from_bulb * from_bulb + y2 < (real)0.0625f - margin);
}

typedef struct {
  points z, c;
  masks open;      // Holds a sample that is not known to be interior, or to have escaped.
  masks interior;  // Known never to escape.
  masks steps;     // In this slice.
} chain;

// Lanes are tested for escape only at checkpoints, called marks, which are STRIDE steps apart.
#define STRIDE (BATCH / MARKS)

typedef struct {
  RELOADED reals cx[CHAINS];
  RELOADED reals half_cy[CHAINS];
} constants;

// Gives the lanes that may run in batches. z is c itself, or was inside when it was parked.
INLINE bool start_batches(chain chains[CHAINS], masks running[CHAINS], constants* c) {
  masks any_running = 0;
  FOR_EACH_CHAIN (k) {
    c->cx[k] = chains[k].c.x;
    c->half_cy[k] = chains[k].c.y * (real)0.5f;
    any_running |= running[k] = chains[k].open & (norm_of(chains[k].c) <= MAX_BATCHED_NORM);
  }
  return ANY(any_running);
}

INLINE void advance_all(points z[CHAINS], const constants* c, int steps) {
  // The derivative's doublings are left until the end, which rounds the same.
  real one = 1;
#pragma unroll UNROLL
  for (int step = 0; step < steps; ++step) {
    one *= (real)0.5f;
    FOR_EACH_CHAIN (k) {
#if DISTANCES
      advance_derivative(&z[k].dx, &z[k].dy, z[k].x, z[k].y, one);
#endif
      advance(&z[k], c->cx[k], c->half_cy[k]);
    }
  }
#if DISTANCES
  const real doublings = 2 * (real)(1ul << (steps - 1));
  FOR_EACH_CHAIN (k) {
    z[k].dx *= doublings;
    z[k].dy *= doublings;
  }
#endif
}
