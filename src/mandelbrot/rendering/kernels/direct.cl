// Iterates z <- z^2 + c directly, for one slice of iterations. A work-item runs CHAINS independent
// vectors. Samples still going at the end are packed into a list, from which the next launch
// resumes: launches stay short, and finished lanes are not carried along.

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

// A list of samples is arrays of `capacity` each: z.x, z.y, c.x, c.y and perhaps the derivative's
// two, and their indices.
#define LIST_PARTS (PARTS + 2)

// Appends the `parked` lanes, which have not finished, to the list for the next launch.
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
  uint slot = WIDTH * CHAINS == 1 ? atomic_inc(list_size) : atomic_add(list_size, total);

  FOR_EACH_CHAIN (k) {
    reals parts[LIST_PARTS] = {chains[k].z.x, chains[k].z.y, chains[k].c.x, chains[k].c.y};
#if DISTANCES
    parts[4] = chains[k].z.dx;
    parts[5] = chains[k].z.dy;
#endif
    if (!ANY(!parked[k])) {
      for (int part = 0; part < LIST_PARTS; ++part)
        STORE(parts[part], list + part * capacity + slot);
      STORE(samples[k], list_samples + slot);
      slot += WIDTH;
    } else if (WIDTH > 1) {
      real values[LIST_PARTS][WIDTH];
      MASK keep[WIDTH];
      uint indices[WIDTH];
      for (int part = 0; part < LIST_PARTS; ++part) STORE(parts[part], values[part]);
      STORE(parked[k], keep);
      STORE(samples[k], indices);
#pragma unroll 1
      for (int lane = 0; lane < WIDTH; ++lane) {
        if (!keep[lane]) continue;
        for (int part = 0; part < LIST_PARTS; ++part)
          list[part * capacity + slot] = values[part][lane];
        list_samples[slot++] = indices[lane];
      }
    }
  }
}

// `columns` and `rows` hold each one's term of c: all the x parts, then all the y parts.
// With `resumed` at 0 this starts a band; otherwise it resumes that many samples from a list.
kernel void iterate(global uint* restrict counts, global float* restrict details, uint width,
                    uint band_rows, uint max_iterations, uint extra_steps,
                    global const real* columns, uint columns_stride, global const real* rows,
                    uint capacity, uint done, int slice, uint resumed, global const real* old_list,
                    global const uint* old_samples, global real* list, global uint* list_samples,
                    volatile global uint* list_size, global float* restrict sharp_details,
                    global float4* restrict exterior, float4 axes) {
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
#if DISTANCES
      chains[k].z.dx = LOAD(old_list + 4 * capacity + at);
      chains[k].z.dy = LOAD(old_list + 5 * capacity + at);
#endif
      samples[k] = LOAD(old_samples + at);
    } else {
      const uint row = min(first_row + k, band_rows - 1);
      present[k] = lane_numbers() < (int)(first_row + k < band_rows ? width - first : 0);
      chains[k].c.x = LOAD(columns + first) + rows[row];
      chains[k].c.y = LOAD(columns + columns_stride + first) + rows[band_rows + row];
      chains[k].z.x = chains[k].c.x;
      chains[k].z.y = chains[k].c.y;
#if DISTANCES
      chains[k].z.dx = 1;
      chains[k].z.dy = 0;
#endif
      samples[k] = VECTOR(convert_uint)(lane_numbers()) + (row * width + first);
#if SHORTCUTS
      chains[k].interior = surely_interior(chains[k].c);
#endif
    }
    chains[k].open = present[k] & !chains[k].interior;
  }

  const real across = fabs(columns[width - 1] - columns[0]) +
                      fabs(columns[columns_stride + width - 1] - columns[columns_stride]);
  run_batches(chains, slice, SHORTCUTS && !resumed && across > 1);
  run_single_steps(chains, slice);

  masks parked[CHAINS];
  FOR_EACH_CHAIN (k) {
    const uints count = VECTOR(convert_uint)(chains[k].steps) + done;
    const masks at_limit = chains[k].interior | TO_MASKS(count == max_iterations);
    parked[k] = present[k] & !at_limit & is_inside(chains[k].z);
    const masks finished = present[k] & !parked[k];
    if (!ANY(finished)) continue;

    const VECTOR(int) reached_limit = VECTOR(convert_int)(at_limit);
    const uints result = reached_limit ? (uints)(max_iterations) : count;
    const floats detail = reached_limit ? VECTOR(convert_float)(count)
                                        : SMOOTHING(chains[k].z.x, chains[k].z.y, chains[k].c.x,
                                                    chains[k].c.y, extra_steps);
    uint indices[WIDTH];
    MASK lane_present[WIDTH];
    STORE(samples[k], indices);
    STORE(present[k], lane_present);
    if (sharp_details) {
      scatter(SMOOTHING(chains[k].z.x, chains[k].z.y, chains[k].c.x, chains[k].c.y, 0),
              sharp_details, indices, lane_present);
    }
#if DISTANCES
    escape e = {chains[k].z.x, chains[k].z.y, chains[k].z.dx, chains[k].z.dy,
                chains[k].c.x, chains[k].c.y, (reals)(1),     (floats)(0)};
    store_exterior(&e, finished & !at_limit, axes, exterior, indices, lane_present);
#endif
    if (WIDTH == 1 || (!resumed && !ANY(!present[k]))) {
      // A parked lane's values are overwritten when it finishes.
      STORE(result, counts + indices[0]);
      STORE(detail, details + indices[0]);
      continue;
    }
    uint lane_results[WIDTH];
    float lane_details[WIDTH];
    STORE(result, lane_results);
    STORE(detail, lane_details);
#pragma unroll 1
    for (int lane = 0; lane < WIDTH && lane_present[lane]; ++lane) {
      counts[indices[lane]] = lane_results[lane];
      details[indices[lane]] = lane_details[lane];
    }
  }
  park(chains, parked, samples, list, list_samples, capacity, list_size);
}
