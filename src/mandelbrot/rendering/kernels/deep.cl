// Iterates each sample's difference from a reference orbit Z: delta <- (2 Z + delta) delta + dc.
// docs/mandelbrot/deep-zoom.md gives the method. The lanes of a vector form groups that share a
// position on the orbit, so the orbit is read once for all of them; a group splits when its lanes
// must part.

typedef JOIN(REAL, 2) real2;

// These two structs match orbit_cache.hpp and bla.hpp.
typedef struct {
  real x, y;
  real margin;  // 4 - |Z|^2, which reals could not work out when |Z| is very near 2.
  int exponent, margin_exponent;
} orbit_point;

// delta <- a delta + b dc stands for many steps, while delta's exponent is at most `limit`.
typedef struct {
  real ax, ay, bx, by;
  int a_exponent, b_exponent, limit, unused;
} bla_step;

// These are squared ratios. A lane must move to the orbit's start once |delta| is 16 |z|, or it
// would lose precision. Its group goes along, but for lanes that would lose more by that: |z| over
// 64 |delta|.
#define MUST_REBASE 256
#define CANNOT_REBASE 4096
// A delta below the first limit keeps its own exponent. A dc below the second is negligible beside
// any larger delta.
#define MIN_PLAIN_EXPONENT (DOUBLE ? -300 : -40)
#define VANISHING_DC_EXPONENT (DOUBLE ? -700 : -110)
// Near c = -2, an orbit that has passed |z| = 2 can stay nearer to it than plain reals can tell.
#define LINGERING_NORM (4 + 0x1p-10f)
// A launch's budget is in quick steps.
#define CAREFUL_STEP_COST 8

// A positive number as a mantissa and an exponent.
typedef struct {
  reals mantissa;
  masks exponent;
} magnitude;

// What a work-item keeps between launches. A finished lane keeps its last z in `delta`.
typedef struct {
  complex_exp delta;
  magnitude growth;  // |dz/dz_first|^2
  masks position, count;
  masks group;  // A number that only its group's lanes have, or one of the two below.
#if DISTANCES
  complex_exp derivative;  // dz/dc
  // z and the count at the escape, which may come before the lane is finished. The count is -1
  // until then.
  reals escape_x, escape_y;
  masks escape_count;
#endif
} lanes;
typedef char lanes_fit_their_buffer[sizeof(lanes) <= SAVED_REALS * sizeof(reals) ? 1 : -1];
#define ESCAPED 0
#define AT_LIMIT -1

typedef struct {
  global const orbit_point* orbit;
  global const bla_step* bla_table;
  int last;
  int max_iterations;
} reference;

// The group that is running.
typedef struct {
  complex_exp delta;
  magnitude growth;
  masks active;
  int position, count, budget;
#if DISTANCES
  complex_exp derivative;
#endif
} run;

INLINE int largest_lane(masks values) {
  MASK each[WIDTH];
  STORE(values, each);
  MASK largest = each[0];
  for (int lane = 1; lane < WIDTH; ++lane) largest = max(largest, each[lane]);
  return largest;
}

INLINE void grow(run* r, reals factor, masks exponent) {
  const reals grown = r->growth.mantissa * factor;
  const masks shift = exponent_of(grown);
  r->growth.mantissa = grown * power_of_two(-shift, -BIAS);
  r->growth.exponent = larger_exponent(r->growth.exponent + exponent + shift, LOWEST_EXPONENT);
}

// So little growth means an attracting cycle. Outside the set it stays above about count^-4.
INLINE masks is_attracted(magnitude growth) {
  return SHORTCUTS ? growth.exponent < -160 : (masks)(0);
}

// Takes lanes out of the running group, and keeps their state.
INLINE void leave(lanes* all, run* r, masks leaving, complex_exp delta, masks group) {
  all->delta = choose(leaving, delta, all->delta);
  all->growth.mantissa = leaving ? r->growth.mantissa : all->growth.mantissa;
  all->growth.exponent = leaving ? r->growth.exponent : all->growth.exponent;
  all->position = leaving ? (masks)(r->position) : all->position;
  all->count = leaving ? (masks)(r->count) : all->count;
  all->group = leaving ? group : all->group;
#if DISTANCES
  all->derivative = choose(leaving, r->derivative, all->derivative);
#endif
  r->active &= !leaving;
}

// Makes some lanes a group of their own, which goes on later from this position.
INLINE void split(lanes* all, run* r, masks leaving) {
  leave(all, r, leaving, r->delta, 2 * all->group);
  all->group = r->active ? 2 * all->group + 1 : all->group;
}

#if DISTANCES
// Lanes that linger go on apart, so that the others round as they do without distance estimates.
INLINE void leave_escaped(lanes* all, run* r, masks escaped, complex_exp z, bool at_end) {
  const masks fresh = escaped & (all->escape_count < 0);
  const reals scale = power_of_two(z.exponent, -100);
  const reals x = z.x * scale;
  const reals y = z.y * scale;
  all->escape_x = fresh ? x : all->escape_x;
  all->escape_y = fresh ? y : all->escape_y;
  all->escape_count = fresh ? (masks)(r->count) : all->escape_count;
  const masks lingering = x * x + y * y < (real)(at_end ? 0 : LINGERING_NORM);
  leave(all, r, escaped & !lingering, z, ESCAPED);
  if (ANY(fresh & lingering)) split(all, r, fresh & lingering);
}
#define HAS_ESCAPED(all) ((all)->escape_count >= 0)
#else
#define leave_escaped(all, r, escaped, z, at_end) leave(all, r, escaped, z, ESCAPED)
#define HAS_ESCAPED(all) ((masks)(0))
#endif

// Level 0 has a skip for each BLOCK steps from position 1, and each level above has half as many.
INLINE bool try_bla_step(run* r, reference ref, complex_exp dc) {
  if ((r->position - 1) % BLOCK != 0) return false;
  global const bla_step* level = ref.bla_table;
  global const bla_step* best = 0;
  int index = (r->position - 1) / BLOCK;
  int length = BLOCK;
  int best_length = 0;
  for (int size = (ref.last - 1) / BLOCK; index < size && length <= ref.max_iterations - r->count;
       size /= 2) {
    if (ANY(r->active & (r->delta.exponent > level[index].limit))) break;
    best = level + index;
    best_length = length;
    if (index % 2 != 0) break;
    level += size;
    index /= 2;
    length *= 2;
  }
  if (best_length == 0) return false;
  const complex_exp a = widened(best->ax, best->ay, best->a_exponent);
  const complex_exp b = widened(best->bx, best->by, best->b_exponent);
  r->delta = multiply_add(a, r->delta, product(b, dc));
#if DISTANCES
  r->derivative = multiply_add(a, r->derivative, b);
#endif
  grow(r, best->ax * best->ax + best->ay * best->ay, 2 * best->a_exponent);
  r->position += best_length;
  r->count += best_length;
  return true;
}

// One step at any scale, with every test: for escape, for rebasing, and for splitting the group.
INLINE void careful_step(lanes* all, run* r, reference ref, complex_exp dc) {
  const orbit_point point = ref.orbit[r->position];
  const masks common = larger_exponent(r->delta.exponent, point.exponent);
  const reals point_scale = alignment(point.exponent, common);
  const reals delta_scale = alignment(r->delta.exponent, common);
  const reals dx = r->delta.x * delta_scale;
  const reals dy = r->delta.y * delta_scale;
  const complex_exp z = {MULTIPLY_ADD(point_scale, (reals)(point.x), dx),
                         MULTIPLY_ADD(point_scale, (reals)(point.y), dy), common};
  complex_exp factor = {MULTIPLY_ADD(point_scale, (reals)(2 * point.x), dx),
                        MULTIPLY_ADD(point_scale, (reals)(2 * point.y), dy), common};

  // |z|^2 - |Z|^2 is the dot product of 2 Z + delta and delta.
  const masks excess = common + r->delta.exponent - point.margin_exponent;
  const reals to_margin =
      power_of_two(larger_exponent(excess < BIAS - 20 ? excess : BIAS - 20, NEGLIGIBLE), -BIAS);
  const reals dot = MULTIPLY_ADD(factor.x, r->delta.x, factor.y * r->delta.y);
  const masks escaped = r->active & ((dot * to_margin > point.margin) | HAS_ESCAPED(all));
  const bool at_end = r->position == ref.last;
  if (ANY(escaped)) leave_escaped(all, r, escaped, z, at_end);

  const reals z_norm = MULTIPLY_ADD(z.x, z.x, z.y * z.y);
  const reals delta_norm = MULTIPLY_ADD(dx, dx, dy * dy);
  if (at_end || ANY(r->active & (MUST_REBASE * z_norm < delta_norm))) {
    const masks staying = r->active & (z_norm > CANNOT_REBASE * delta_norm);
    if (!at_end && ANY(staying)) split(all, r, staying);
    factor = r->delta = normalised(z.x, z.y, common);
    r->position = 0;
  }
  r->delta = multiply_add(factor, r->delta, dc);
#if DISTANCES
  const complex_exp twice_z = {z.x, z.y, common + 1};
  r->derivative = multiply_add(twice_z, r->derivative, widened(1, 0, 0));
#endif
  grow(r, 4 * z_norm, 2 * common);
  ++r->position;
  ++r->count;
}

// Gives 1 at a number's own scale. A derivative is never so small for long that the limit matters.
INLINE reals unit_beside(complex_exp number) {
  return power_of_two(-larger_exponent(number.exponent, NEGLIGIBLE), NEGLIGIBLE);
}

// Steps in plain reals, until something needs `careful_step` or a skip may be possible.
INLINE void quick_steps(run* r, reference ref, complex_exp dc) {
  if (ANY(r->active & (r->delta.exponent < MIN_PLAIN_EXPONENT))) return;
  // Idle lanes follow the reference itself, which keeps their numbers tame.
  const reals scale = r->active ? power_of_two(r->delta.exponent, -BIAS) : (reals)(0);
  const reals dc_scale = r->active ? power_of_two(dc.exponent, VANISHING_DC_EXPONENT) : (reals)(0);
  const reals dcx = dc.x * dc_scale;
  const reals dcy = dc.y * dc_scale;
  reals x = r->delta.x * scale;
  reals y = r->delta.y * scale;
  reals growth = 1;
#if DISTANCES
  reals one = unit_beside(r->derivative);
#endif
  const int start = r->position;
  const int end = start + min(ref.last - start, ref.max_iterations - r->count);
  int position = start;
  for (; position < end; ++position) {
    const reals delta_norm = MULTIPLY_ADD(x, x, y * y);
    if ((position - 1) % BLOCK == 0) {
      grow(r, growth, 0);
      growth = 1;
#if DISTANCES
      r->derivative = normalised(r->derivative.x, r->derivative.y, r->derivative.exponent);
      one = unit_beside(r->derivative);
#endif
      if (position - start >= r->budget || position + BLOCK > ref.last) break;
      const int limit = max(ref.bla_table[(position - 1) / BLOCK].limit, MIN_PLAIN_EXPONENT);
      const reals skippable = power_of_two(2 * limit + 3, -BIAS);
      const reals tiny = power_of_two(2 * MIN_PLAIN_EXPONENT, -BIAS);
      if (!ANY(r->active & (delta_norm >= skippable))) break;
      if (ANY(r->active & ((delta_norm < tiny) | is_attracted(r->growth)))) break;
    }
    const orbit_point point = ref.orbit[position];
    if (point.exponent != 0 || point.margin_exponent != 0) break;
    const reals factor_x = x + 2 * point.x;
    const reals factor_y = y + 2 * point.y;
    const reals excess = MULTIPLY_ADD(factor_x, x, factor_y * y);
    const reals z_norm = excess + MULTIPLY_ADD(point.x, point.x, point.y * point.y);
    if (ANY(r->active & ((excess > point.margin) | (MUST_REBASE * z_norm < delta_norm)))) break;
    growth *= 4 * z_norm;
#if DISTANCES
    advance_derivative(&r->derivative.x, &r->derivative.y, factor_x + x, factor_y + y, one);
#endif
    const reals next_x = MULTIPLY_ADD(factor_x, x, MULTIPLY_ADD(-factor_y, y, dcx));
    y = MULTIPLY_ADD(factor_x, y, MULTIPLY_ADD(factor_y, x, dcy));
    x = next_x;
  }
  grow(r, growth, 0);
  r->delta = normalised(x, y, 0);
#if DISTANCES
  r->derivative = normalised(r->derivative.x, r->derivative.y, r->derivative.exponent);
#endif
  r->position = position;
  r->count += position - start;
  r->budget -= position - start;
}

// Runs the group with the highest number until it ends or the budget is spent; gives what is left.
INLINE int run_group(lanes* all, reference ref, complex_exp dc, int budget) {
  run r;
  r.active = all->group == largest_lane(all->group);
  r.delta = all->delta;
  r.growth = all->growth;
#if DISTANCES
  r.derivative = all->derivative;
#endif
  r.position = largest_lane(r.active ? all->position : 0);
  r.count = largest_lane(r.active ? all->count : 0);
  r.budget = budget;
  while (true) {
    const masks at_limit = r.active & !HAS_ESCAPED(all) &
                           (((masks)(r.count) == ref.max_iterations) | is_attracted(r.growth));
    if (ANY(at_limit)) leave(all, &r, at_limit, r.delta, AT_LIMIT);
    if (r.budget <= 0 || !ANY(r.active)) break;
    r.budget -= CAREFUL_STEP_COST;
    if (try_bla_step(&r, ref, dc)) continue;
    careful_step(all, &r, ref, dc);
    quick_steps(&r, ref, dc);
  }
  leave(all, &r, r.active, r.delta, all->group);
  return r.budget;
}

// A sample's dc is (corner + column across + row down) 2^exponent. A work-item's lanes are a tile
// TILE wide. `paused` marks the work-items that have state in `saved`.
kernel void iterate(global uint* restrict counts, global float* restrict details, uint width,
                    uint band_rows, uint max_iterations, uint extra_steps,
                    global const orbit_point* orbit, global const bla_step* bla_table, int last,
                    real2 corner, real2 across, real2 down, int exponent, uint first_row,
                    global lanes* saved, global uchar* paused, int resuming, int budget,
                    volatile global uint* unfinished, global float* restrict sharp_details,
                    global float4* restrict exterior, float4 axes) {
  const uint tile_column = get_global_id(0) * TILE;
  const uint tile_row = get_global_id(1) * (WIDTH / TILE);
  if (tile_column >= width || tile_row >= band_rows) return;
  const uint item = get_global_id(1) * ((width + TILE - 1) / TILE) + get_global_id(0);
  if (resuming && !paused[item]) return;

  const masks columns = lane_numbers() % TILE + (int)tile_column;
  const masks rows = lane_numbers() / TILE + (int)tile_row;
  const masks present = (columns < (int)width) & (rows < (int)band_rows);
  const reals u = JOIN(convert_, VECTOR(REAL))(columns);
  const reals v = JOIN(convert_, VECTOR(REAL))(rows + (int)first_row);
  const complex_exp dc = normalised(
      MULTIPLY_ADD(u, (reals)(across.x), MULTIPLY_ADD(v, (reals)(down.x), (reals)(corner.x))),
      MULTIPLY_ADD(u, (reals)(across.y), MULTIPLY_ADD(v, (reals)(down.y), (reals)(corner.y))),
      exponent);
  lanes all;
  if (resuming) {
    all = saved[item];
  } else {
    all.delta = dc;
    all.growth.mantissa = 1;
    all.growth.exponent = 0;
    all.position = 1;
    all.count = 0;
    all.group = present ? (masks)(1) : (masks)(AT_LIMIT);
#if DISTANCES
    all.derivative = widened(1, 0, 0);
    all.escape_x = all.escape_y = 0;
    all.escape_count = -1;
#endif
  }

  const reference ref = {orbit, bla_table, last, max_iterations};
  while (budget > 0 && ANY(all.group > 0)) budget = run_group(&all, ref, dc, budget);
  paused[item] = ANY(all.group > 0);
  if (ANY(all.group > 0)) {
    saved[item] = all;
    atomic_inc(unfinished);
    return;
  }

  const reals scale = power_of_two(all.delta.exponent, -100);
  const reals dc_scale = power_of_two(dc.exponent, -100);
  const real c_scale = orbit[1].exponent == 0;
  const reals cx = dc.x * dc_scale + orbit[1].x * c_scale;
  const reals cy = dc.y * dc_scale + orbit[1].y * c_scale;
  reals x = all.delta.x * scale;
  reals y = all.delta.y * scale;
  uint indices[WIDTH];
  MASK lane_present[WIDTH];
  STORE(VECTOR(convert_uint)(rows) * width + VECTOR(convert_uint)(columns), indices);
  STORE(present, lane_present);
#if DISTANCES
  // By the pixel, the derivative is within a float's range wherever the estimate matters.
  const masks by_pixel = larger_exponent(all.derivative.exponent + exponent, -80);
  const reals to_pixels = power_of_two(by_pixel < 80 ? by_pixel : 80, -BIAS);
  escape e = {x,  y,  all.derivative.x * to_pixels, all.derivative.y * to_pixels,
              cx, cy, power_of_two(exponent, -100), TO_FLOATS(all.count - all.escape_count)};
  store_exterior(&e, all.group == ESCAPED, axes, exterior, indices, lane_present);
  x = all.escape_x;
  y = all.escape_y;
  all.count = HAS_ESCAPED(&all) ? all.escape_count : all.count;
#endif
  const VECTOR(int) reached_limit = VECTOR(convert_int)(all.group == AT_LIMIT);
  if (sharp_details) scatter(SMOOTHING(x, y, cx, cy, 0), sharp_details, indices, lane_present);
  scatter(reached_limit ? TO_FLOATS(all.count) : SMOOTHING(x, y, cx, cy, extra_steps), details,
          indices, lane_present);
  uint lane_counts[WIDTH];
  STORE(reached_limit ? (uints)(max_iterations) : VECTOR(convert_uint)(all.count), lane_counts);
  for (int lane = 0; lane < WIDTH; ++lane) {
    if (lane_present[lane]) counts[indices[lane]] = lane_counts[lane];
  }
}
