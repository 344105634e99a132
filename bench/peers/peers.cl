// The workloads as they are usually written. WIDTH 1 is the textbook; WIDTH 4 is the style of the
// AMD samples: double4, a five-term normal CDF, and a test for escape every 16 iterations.

INLINE reals normal_cdf(reals x) {
#if WIDTH == 1
  return 0.5 * erfc(-x * M_SQRT1_2);
#else
  // Abramowitz and Stegun, formula 26.2.17.
  const reals t = 1 / mad(fabs(x), 0.2316419, 1.0);
  const reals series =
      t * mad(t, mad(t, mad(t, mad(t, 1.330274429, -1.821255978), 1.781477937), -0.356563782),
              0.319381530);
  const reals tail = 0.3989422804014327 * exp(-0.5 * x * x) * series;
  return x < 0 ? tail : 1 - tail;
#endif
}

kernel void price(global const reals* spots, global const reals* strikes, global const reals* times,
                  global const reals* rates, global const reals* vols, global reals* calls,
                  global reals* puts, uint total) {
  const size_t row = get_global_id(0);
  if (row >= total) return;
  const reals spot = spots[row];
  const reals spread = vols[row] * sqrt(times[row]);
  const reals growth = rates[row] * times[row];
  const reals discounted = strikes[row] * exp(-growth);
  const reals d1 = (log(spot / strikes[row]) + growth) / spread + 0.5 * spread;
  const reals call = spot * normal_cdf(d1) - discounted * normal_cdf(d1 - spread);
  calls[row] = call;
  puts[row] = call - spot + discounted;
}

#define STEP(x, y)                                \
  {                                               \
    const reals next = fma(x, x, fma(-y, y, cx)); \
    y = fma(x + x, y, cy);                        \
    x = next;                                     \
  }
#define INSIDE(x, y) (fma(x, x, y * y) <= 4)

kernel void mandelbrot(global uint* counts, global const double* columns, global const double* rows,
                       uint width, uint total, int cap) {
  const uint first = get_global_id(0) * WIDTH;
  if (first >= total) return;
  const reals cx = LOAD(columns + first % width);
  const reals cy = rows[first / width];
  reals x = cx;
  reals y = cy;
  masks count = 0;
#if WIDTH == 1
  for (; count < cap && INSIDE(x, y); ++count) STEP(x, y)
#else
  reals ahead_x = x;
  reals ahead_y = y;
  masks going = INSIDE(x, y);
  for (int done = 16; done <= cap && ANY(going); done += 16) {
#pragma unroll
    for (int step = 0; step < 16; ++step) STEP(ahead_x, ahead_y)
    going &= INSIDE(ahead_x, ahead_y);
    x = going ? ahead_x : x;
    y = going ? ahead_y : y;
    count += going & 16;
  }
  going = INSIDE(x, y) & (count < cap);
  while (ANY(going)) {
    STEP(x, y)
    count -= going;
    going &= INSIDE(x, y) & (count < cap);
  }
#endif
  STORE(VECTOR(convert_uint)(count), counts + first);
}
