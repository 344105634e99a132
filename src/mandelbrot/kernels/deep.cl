// Iterates each sample's difference from a reference orbit Z: delta <- (2 Z + delta) delta + dc.
// docs/deep-zoom.md gives the method. The lanes of a vector form groups that share a place on the
// orbit, so the orbit is read once for all of them; a group splits when its lanes must part.

// These two match orbit.hpp and bla.hpp.
typedef struct {
  double x, y;
  double room;  // 4 - |Z|^2, which doubles could not work out when |Z| is very near 2.
  int exponent, room_exponent;
} orbit_point;

// delta <- a delta + b dc stands for many steps, while delta's exponent is at most `limit`.
typedef struct {
  double ax, ay, bx, by;
  int a_exponent, b_exponent, limit, unused;
} bla_step;

// Squared ratios. A lane must move to the orbit's start once |delta| is 16 |z|, or it would lose
// precision. Its group goes along, but for lanes that would lose more by that: |z| over 64 |delta|.
#define MUST_REBASE 0x1p8
#define CANNOT_REBASE 0x1p12
#define SMALLEST_PLAIN_EXPONENT -300
// A launch's budget is in quick steps.
#define CAREFUL_COST 8

// A positive number as a mantissa and an exponent.
typedef struct {
  reals mantissa;
  masks exponent;
} magnitude;

// What a work-item keeps between launches. A finished lane keeps its last z in `delta`.
typedef struct {
  complex_exp delta;
  magnitude growth;  // |dz/dz_first|^2
  masks place, count;
  masks group;  // A number that only its group's lanes have, or one of the two below.
} lanes;
#define ESCAPED 0
#define CAPPED -1

typedef struct {
  global const orbit_point* orbit;
  global const bla_step* bla_table;
  int last;
  int cap;
} reference;

// The group that is running.
typedef struct {
  complex_exp delta;
  magnitude growth;
  masks active;
  int place, count, budget;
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
  r->growth.mantissa = grown * power_of_two(-shift, -1023);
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
  all->place = leaving ? (masks)(r->place) : all->place;
  all->count = leaving ? (masks)(r->count) : all->count;
  all->group = leaving ? group : all->group;
  r->active &= !leaving;
}

// Level 0 has a skip for each BLOCK steps from place 1, and each level above has half as many.
INLINE bool try_bla_step(run* r, reference ref, complex_exp dc) {
  if ((r->place - 1) % BLOCK != 0) return false;
  global const bla_step* level = ref.bla_table;
  global const bla_step* best = 0;
  int index = (r->place - 1) / BLOCK;
  int length = BLOCK;
  int best_length = 0;
  for (int size = (ref.last - 1) / BLOCK; index < size && length <= ref.cap - r->count; size /= 2) {
    if (ANY(r->active & (r->delta.exponent > level[index].limit))) break;
    best = level + index;
    best_length = length;
    if (index % 2 != 0) break;
    level += size;
    index /= 2;
    length *= 2;
  }
  if (best_length == 0) return false;
  r->delta = multiply_add(widened(best->ax, best->ay, best->a_exponent), r->delta,
                          product(widened(best->bx, best->by, best->b_exponent), dc));
  grow(r, best->ax * best->ax + best->ay * best->ay, 2 * best->a_exponent);
  r->place += best_length;
  r->count += best_length;
  return true;
}

// One step at any scale, with every test: for escape, for rebasing, and for splitting the group.
INLINE void careful_step(lanes* all, run* r, reference ref, complex_exp dc) {
  const orbit_point point = ref.orbit[r->place];
  const masks common = larger_exponent(r->delta.exponent, point.exponent);
  const reals point_scale = alignment(point.exponent, common);
  const reals delta_scale = alignment(r->delta.exponent, common);
  const reals dx = r->delta.x * delta_scale;
  const reals dy = r->delta.y * delta_scale;
  const complex_exp z = {fma(point_scale, (reals)(point.x), dx),
                         fma(point_scale, (reals)(point.y), dy), common};
  complex_exp factor = {fma(point_scale, (reals)(2 * point.x), dx),
                        fma(point_scale, (reals)(2 * point.y), dy), common};

  // |z|^2 - |Z|^2 is the dot product of 2 Z + delta and delta.
  const masks excess = common + r->delta.exponent - point.room_exponent;
  const reals to_room = power_of_two(larger_exponent(excess < 900 ? excess : 900, -400), -1023);
  const reals dot = fma(factor.x, r->delta.x, factor.y * r->delta.y);
  const masks escaped = r->active & (dot * to_room > point.room);
  if (ANY(escaped)) leave(all, r, escaped, z, ESCAPED);

  const reals z_norm = fma(z.x, z.x, z.y * z.y);
  const reals delta_norm = fma(dx, dx, dy * dy);
  const bool at_end = r->place == ref.last;
  if (at_end || ANY(r->active & (MUST_REBASE * z_norm < delta_norm))) {
    const masks staying = r->active & (z_norm > CANNOT_REBASE * delta_norm);
    if (!at_end && ANY(staying)) {
      leave(all, r, staying, r->delta, 2 * all->group);
      all->group = r->active ? 2 * all->group + 1 : all->group;
    }
    factor = r->delta = normalised(z.x, z.y, common);
    r->place = 0;
  }
  r->delta = multiply_add(factor, r->delta, dc);
  grow(r, 4 * z_norm, 2 * common);
  ++r->place;
  ++r->count;
}

// Steps in plain doubles, until something needs `careful_step` or a skip may be possible.
INLINE void quick_steps(run* r, reference ref, complex_exp dc) {
  if (ANY(r->active & (r->delta.exponent < SMALLEST_PLAIN_EXPONENT))) return;
  // Idle lanes follow the reference itself, which keeps their numbers tame.
  const reals scale = r->active ? power_of_two(r->delta.exponent, -1023) : 0.0;
  const reals dc_scale = r->active ? power_of_two(dc.exponent, -700) : 0.0;
  const reals dcx = dc.x * dc_scale;
  const reals dcy = dc.y * dc_scale;
  reals x = r->delta.x * scale;
  reals y = r->delta.y * scale;
  reals growth = 1;
  const int start = r->place;
  const int end = start + min(ref.last - start, ref.cap - r->count);
  int place = start;
  for (; place < end; ++place) {
    const reals delta_norm = fma(x, x, y * y);
    if ((place - 1) % BLOCK == 0) {
      grow(r, growth, 0);
      growth = 1;
      if (place - start >= r->budget || place + BLOCK > ref.last) break;
      const int limit = max(ref.bla_table[(place - 1) / BLOCK].limit, SMALLEST_PLAIN_EXPONENT);
      const reals skippable = power_of_two(2 * limit + 3, -1023);
      const reals tiny = power_of_two(2 * SMALLEST_PLAIN_EXPONENT, -1023);
      if (!ANY(r->active & (delta_norm >= skippable))) break;
      if (ANY(r->active & ((delta_norm < tiny) | is_attracted(r->growth)))) break;
    }
    const orbit_point point = ref.orbit[place];
    if (point.exponent != 0 || point.room_exponent != 0) break;
    const reals factor_x = x + 2 * point.x;
    const reals factor_y = y + 2 * point.y;
    const reals excess = fma(factor_x, x, factor_y * y);
    const reals z_norm = excess + fma(point.x, point.x, point.y * point.y);
    if (ANY(r->active & ((excess > point.room) | (MUST_REBASE * z_norm < delta_norm)))) break;
    growth *= 4 * z_norm;
    const reals next_x = fma(factor_x, x, fma(-factor_y, y, dcx));
    y = fma(factor_x, y, fma(factor_y, x, dcy));
    x = next_x;
  }
  grow(r, growth, 0);
  r->delta = normalised(x, y, 0);
  r->place = place;
  r->count += place - start;
  r->budget -= place - start;
}

// Runs the group with the highest number until it ends or the budget is spent; gives what is left.
INLINE int run_group(lanes* all, reference ref, complex_exp dc, int budget) {
  run r;
  r.active = all->group == largest_lane(all->group);
  r.delta = all->delta;
  r.growth = all->growth;
  r.place = largest_lane(r.active ? all->place : 0);
  r.count = largest_lane(r.active ? all->count : 0);
  r.budget = budget;
  while (true) {
    const masks capped = r.active & (((masks)(r.count) == ref.cap) | is_attracted(r.growth));
    if (ANY(capped)) leave(all, &r, capped, r.delta, CAPPED);
    if (r.budget <= 0 || !ANY(r.active)) break;
    r.budget -= CAREFUL_COST;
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
                    uint band_rows, uint cap, uint extra_steps, global const orbit_point* orbit,
                    global const bla_step* bla_table, int last, double2 corner, double2 across,
                    double2 down, int exponent, uint first_row, global lanes* saved,
                    global uchar* paused, int resuming, int budget,
                    volatile global uint* unfinished) {
  const uint tile_column = get_global_id(0) * TILE;
  const uint tile_row = get_global_id(1) * (WIDTH / TILE);
  if (tile_column >= width || tile_row >= band_rows) return;
  const uint item = get_global_id(1) * ((width + TILE - 1) / TILE) + get_global_id(0);
  if (resuming && !paused[item]) return;

  const masks columns = lane_numbers() % TILE + (int)tile_column;
  const masks rows = lane_numbers() / TILE + (int)tile_row;
  const masks present = (columns < (int)width) & (rows < (int)band_rows);
  const reals u = VECTOR(convert_double)(columns);
  const reals v = VECTOR(convert_double)(rows + (int)first_row);
  const complex_exp dc =
      normalised(fma(u, (reals)(across.x), fma(v, (reals)(down.x), (reals)(corner.x))),
                 fma(u, (reals)(across.y), fma(v, (reals)(down.y), (reals)(corner.y))), exponent);
  lanes all;
  if (resuming) {
    all = saved[item];
  } else {
    all.delta = dc;
    all.growth.mantissa = 1;
    all.growth.exponent = 0;
    all.place = 1;
    all.count = 0;
    all.group = present ? (masks)(1) : (masks)(CAPPED);
  }

  const reference ref = {orbit, bla_table, last, cap};
  while (budget > 0 && ANY(all.group > 0)) budget = run_group(&all, ref, dc, budget);
  paused[item] = ANY(all.group > 0);
  if (ANY(all.group > 0)) {
    saved[item] = all;
    atomic_inc(unfinished);
    return;
  }

  const reals scale = power_of_two(all.delta.exponent, -100);
  const reals dc_scale = power_of_two(dc.exponent, -100);
  const double c_scale = orbit[1].exponent == 0;
  const VECTOR(int) at_cap = VECTOR(convert_int)(all.group == CAPPED);
  const floats smooth =
      SMOOTHING(all.delta.x * scale, all.delta.y * scale, dc.x * dc_scale + orbit[1].x * c_scale,
                dc.y * dc_scale + orbit[1].y * c_scale, extra_steps);
  uint lane_counts[WIDTH];
  float lane_details[WIDTH];
  STORE(at_cap ? (uints)(cap) : VECTOR(convert_uint)(all.count), lane_counts);
  STORE(at_cap ? VECTOR(convert_float)(all.count) : smooth, lane_details);
  for (uint lane = 0; lane < WIDTH; ++lane) {
    const uint column = tile_column + lane % TILE;
    const uint row = tile_row + lane / TILE;
    if (column >= width || row >= band_rows) continue;
    counts[row * width + column] = lane_counts[lane];
    details[row * width + column] = lane_details[lane];
  }
}
