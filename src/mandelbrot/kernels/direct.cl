// Iterates z <- z^2 + c directly, for one slice of iterations. A work-item runs CHAINS independent
// vectors. Samples still going at the end are packed into a list, from which the next launch
// resumes: launches stay short, and finished lanes are not carried along.

#define FOR_EACH_CHAIN(k) _Pragma("unroll") for (int k = 0; k < CHAINS; ++k)

// docs/mandelbrot.md states these roundings, and reference.cpp replays them.
#if FUSED
#define MULTIPLY_ADD(a, b, c) fma(a, b, c)
#else
#define MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))
#endif

// With only 16 registers, a compiler would keep c in them and spill z, whose latency matters.
#if WIDTH > 1 && defined(__x86_64__) && !defined(__AVX512F__)
#define RELOADED volatile
#else
#define RELOADED
#endif

typedef struct {
  reals x, y;
} points;

// In place, because Rusticl 25.0 loses a struct that is assigned whole in nested loops.
// Doubling last, not first, lets a GPU read fewer registers.
INLINE void advance(points* z, reals cx, reals half_cy) {
  const reals half_y = MULTIPLY_ADD(z->x, z->y, half_cy);
  z->x = MULTIPLY_ADD(z->x, z->x, MULTIPLY_ADD(-z->y, z->y, cx));
  z->y = half_y + half_y;
}

INLINE points next_point(points z, reals cx, reals half_cy) {
  points next = z;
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
  return chosen;
}

// An orbit that passes |z| = 2 never returns, so one test after a batch is enough. Only when |c| is
// within rounding of 2 could rounding bring it back; those lanes are tested at every step.
#if DOUBLE
#define LARGEST_BATCHED_NORM (4 - 0x1p-45)
#else
#define LARGEST_BATCHED_NORM (4 - 0x1p-16f)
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
  masks open;      // Holds a sample that is not known to be interior.
  masks interior;  // Known never to escape.
  masks steps;     // In this slice.
} chain;

INLINE bool any_inside(points z[CHAINS], masks among[CHAINS]) {
  masks inside = 0;
  FOR_EACH_CHAIN (k) inside |= among[k] & is_inside(z[k]);
  return ANY(inside);
}

// Runs whole batches, noting z at MARKS places in each. A lane that escapes is left at its last
// mark before that.

INLINE void run_batches(chain chains[CHAINS], int slice) {
  masks running[CHAINS];
  points z[CHAINS];
  points anchor[CHAINS];
  RELOADED reals cx[CHAINS];
  RELOADED reals half_cy[CHAINS];
  masks any_running = 0;
  FOR_EACH_CHAIN (k) {
    z[k] = anchor[k] = chains[k].z;
    cx[k] = chains[k].c.x;
    half_cy[k] = chains[k].c.y * (real)0.5f;
    // z is c itself, or was inside when it was parked.
    running[k] = chains[k].open & (norm_of(chains[k].c) <= LARGEST_BATCHED_NORM);
    any_running |= running[k];
  }
  int done = 0;
  int next_anchor = 0;
  for (bool going = ANY(any_running); going && done + BATCH <= slice; done += BATCH) {
    points marks[MARKS][CHAINS];
#pragma unroll
    for (int mark = 0; mark < MARKS; ++mark) {
      // Most of a wide view escapes at once.
      if (SHORTCUTS && mark == 1 && done == 0 && !any_inside(z, running)) return;
      FOR_EACH_CHAIN (k) marks[mark][k] = z[k];
#pragma unroll UNROLL
      for (int step = 0; step < BATCH / MARKS; ++step) {
        FOR_EACH_CHAIN (k) advance(&z[k], cx[k], half_cy[k]);
      }
    }
    masks inside[CHAINS];
    masks cycled[CHAINS];
    masks any_ending = 0;
    FOR_EACH_CHAIN (k) {
      inside[k] = is_inside(z[k]);
      // An orbit that repeats bit for bit repeats for ever (Brent's cycle detection).
      cycled[k] = SHORTCUTS ? is_same(z[k], anchor[k]) : (masks)(0);
      any_ending |= running[k] & (!inside[k] | cycled[k]);
    }
    if (SHORTCUTS && done >= next_anchor) {
      FOR_EACH_CHAIN (k) anchor[k] = z[k];
      next_anchor = 2 * done;
    }
    if (!ANY(any_ending)) continue;

    any_running = 0;
    FOR_EACH_CHAIN (k) {
#pragma unroll
      for (int mark = 0; mark < MARKS; ++mark) {
        const masks reached = mark == 0 ? running[k] : running[k] & is_inside(marks[mark][k]);
        chains[k].z = choose(reached, marks[mark][k], chains[k].z);
        chains[k].steps = reached ? (masks)(done + mark * (BATCH / MARKS)) : chains[k].steps;
      }
      chains[k].interior |= running[k] & cycled[k];
      running[k] &= inside[k] & !cycled[k];
      any_running |= running[k];
    }
    going = ANY(any_running);
  }
  FOR_EACH_CHAIN (k) {
    chains[k].z = choose(running[k], z[k], chains[k].z);
    chains[k].steps = running[k] ? (masks)(done) : chains[k].steps;
  }
}

// Takes each open lane to its exact escape, or to the end of the slice.
INLINE void run_single_steps(chain chains[CHAINS], int slice) {
  masks running[CHAINS];
  FOR_EACH_CHAIN (k) running[k] = chains[k].open & !chains[k].interior;
  while (true) {
    masks any_running = 0;
    FOR_EACH_CHAIN (k) {
      running[k] &= is_inside(chains[k].z) & (chains[k].steps < slice);
      any_running |= running[k];
    }
    if (!ANY(any_running)) return;
    FOR_EACH_CHAIN (k) {
      const points next = next_point(chains[k].z, chains[k].c.x, chains[k].c.y * (real)0.5f);
      chains[k].z = choose(running[k], next, chains[k].z);
      chains[k].steps = running[k] ? chains[k].steps + 1 : chains[k].steps;
    }
  }
}

// A list of samples is five arrays of `capacity` each: z.x, z.y, c.x and c.y, and their indices.
INLINE void park(chain chains[CHAINS], masks parked[CHAINS], uints samples[CHAINS],
                 global real* list, global uint* list_samples, uint capacity,
                 volatile global uint* list_size) {
  masks per_lane = 0;
  FOR_EACH_CHAIN (k) per_lane += parked[k] & 1;
  if (!ANY(per_lane > 0)) return;
  MASK lane_totals[WIDTH];
  STORE(per_lane, lane_totals);
  uint total = 0;
  for (int lane = 0; lane < WIDTH; ++lane) total += lane_totals[lane];
  uint place = WIDTH * CHAINS == 1 ? atomic_inc(list_size) : atomic_add(list_size, total);

  FOR_EACH_CHAIN (k) {
    const reals parts[4] = {chains[k].z.x, chains[k].z.y, chains[k].c.x, chains[k].c.y};
    if (!ANY(!parked[k])) {
      for (int part = 0; part < 4; ++part) STORE(parts[part], list + part * capacity + place);
      STORE(samples[k], list_samples + place);
      place += WIDTH;
    } else if (WIDTH > 1) {
      real values[4][WIDTH];
      MASK keep[WIDTH];
      uint indices[WIDTH];
      for (int part = 0; part < 4; ++part) STORE(parts[part], values[part]);
      STORE(parked[k], keep);
      STORE(samples[k], indices);
#pragma unroll 1
      for (int lane = 0; lane < WIDTH; ++lane) {
        if (!keep[lane]) continue;
        for (int part = 0; part < 4; ++part) list[part * capacity + place] = values[part][lane];
        list_samples[place++] = indices[lane];
      }
    }
  }
}

// `columns` and `rows` hold each one's term of c: all the x parts, then all the y parts.
// With `resumed` at 0 this starts a band; otherwise it resumes that many samples from a list.
kernel void iterate(global uint* restrict counts, global float* restrict details, uint width,
                    uint band_rows, uint cap, uint extra_steps, global const real* columns,
                    uint columns_stride, global const real* rows, uint capacity, uint done,
                    int slice, uint resumed, global const real* old_list,
                    global const uint* old_samples, global real* list, global uint* list_samples,
                    volatile global uint* list_size) {
  const uint first = resumed ? linear_work_item() * (WIDTH * CHAINS) : get_global_id(0) * WIDTH;
  const uint first_row = get_global_id(1) * CHAINS;
  if (resumed ? first >= resumed : first >= width || first_row >= band_rows) return;

  chain chains[CHAINS];
  uints samples[CHAINS];
  masks present[CHAINS];
  FOR_EACH_CHAIN (k) {
    chains[k].interior = 0;
    chains[k].steps = 0;
    if (resumed) {
      const uint at = first + k * WIDTH;
      present[k] = lane_numbers() < (int)(resumed - at);
      chains[k].z.x = LOAD(old_list + at);
      chains[k].z.y = LOAD(old_list + capacity + at);
      chains[k].c.x = LOAD(old_list + 2 * capacity + at);
      chains[k].c.y = LOAD(old_list + 3 * capacity + at);
      samples[k] = LOAD(old_samples + at);
    } else {
      const uint row = min(first_row + k, band_rows - 1);
      present[k] = lane_numbers() < (int)(first_row + k < band_rows ? width - first : 0);
      chains[k].c.x = LOAD(columns + first) + rows[row];
      chains[k].c.y = LOAD(columns + columns_stride + first) + rows[band_rows + row];
      chains[k].z = chains[k].c;
      samples[k] = VECTOR(convert_uint)(lane_numbers()) + (row * width + first);
#if SHORTCUTS
      chains[k].interior = surely_interior(chains[k].c);
#endif
    }
    chains[k].open = present[k] & !chains[k].interior;
  }

  run_batches(chains, slice);
  run_single_steps(chains, slice);

  masks parked[CHAINS];
  FOR_EACH_CHAIN (k) {
    const uints count = VECTOR(convert_uint)(chains[k].steps) + done;
    const masks capped = chains[k].interior | TO_MASKS(count == cap);
    parked[k] = present[k] & !capped & is_inside(chains[k].z);
    const masks finished = present[k] & !parked[k];
    if (!ANY(finished)) continue;

    const VECTOR(int) at_cap = VECTOR(convert_int)(capped);
    const uints result = at_cap ? (uints)(cap) : count;
    const floats detail =
        at_cap ? VECTOR(convert_float)(count)
               : SMOOTHING(chains[k].z.x, chains[k].z.y, chains[k].c.x, chains[k].c.y, extra_steps);
    uint indices[WIDTH];
    STORE(samples[k], indices);
    if (WIDTH == 1 || (!resumed && !ANY(!present[k]))) {
      // A parked lane's values are overwritten when it finishes.
      STORE(result, counts + indices[0]);
      STORE(detail, details + indices[0]);
      continue;
    }
    uint lane_results[WIDTH];
    float lane_details[WIDTH];
    MASK lane_present[WIDTH];
    STORE(result, lane_results);
    STORE(detail, lane_details);
    STORE(present[k], lane_present);
#pragma unroll 1
    for (int lane = 0; lane < WIDTH && lane_present[lane]; ++lane) {
      counts[indices[lane]] = lane_results[lane];
      details[indices[lane]] = lane_details[lane];
    }
  }
  park(chains, parked, samples, list, list_samples, capacity, list_size);
}
