// Fills memory with a pattern that differs at every address, and compares it later. A work-item
// takes STEPS vectors of 64-bit cells, a group's width apart.

typedef VECTOR(ulong) cells;

#define BATCH 4
#define STRIDE ((ulong)GROUP * WIDTH * MULTIPLIER)

INLINE uint first_vector(void) { return get_group_id(0) * (GROUP * STEPS) + get_local_id(0); }

// The pattern is linear up to its last step, so that each further cell costs only an addition.
INLINE cells first_products(ulong key) {
  ulong products[WIDTH];
#pragma unroll
  for (uint lane = 0; lane < WIDTH; ++lane)
    products[lane] = (key + first_vector() * WIDTH + lane) * MULTIPLIER;
  return LOAD(products);
}

INLINE cells pattern(cells products, ulong mask) { return products ^ (products >> 32) ^ mask; }

kernel void soak_write(global cells* data, ulong key, ulong mask) {
  data += first_vector();
  cells products = first_products(key);
#pragma unroll BATCH
  for (uint step = 0; step < STEPS; ++step, products += STRIDE)
    data[step * GROUP] = pattern(products, mask);
}

INLINE bool has_bits(cells bits) {
  ulong lanes[WIDTH];
  STORE(bits, lanes);
  ulong all = 0;
#pragma unroll
  for (uint lane = 0; lane < WIDTH; ++lane) all |= lanes[lane];
  return all != 0;
}

// Gives the work-item's new count of wrong cells. It logs two, because the host planted one.
INLINE uint note(cells actual, cells expected, uint vector, uint wrong, volatile global uint* tally,
                 global ulong* log) {
  ulong found[WIDTH];
  ulong wanted[WIDTH];
  STORE(actual, found);
  STORE(expected, wanted);
  for (uint lane = 0; lane < WIDTH; ++lane) {
    if (found[lane] == wanted[lane] || ++wrong > 2) continue;
    const uint entry = atomic_inc(tally + LOGGED);
    if (entry < ENTRIES)
      vstore3((ulong3)(vector * WIDTH + lane, found[lane], wanted[lane]), entry, log);
  }
  return wrong;
}

kernel void soak_compare(global const cells* data, ulong key, ulong mask,
                         volatile global uint* tally, global ulong* log, uint block) {
  tally += block * TALLIES;
  log += block * ENTRIES * 3;
  data += first_vector();
  cells products = first_products(key);
  uint wrong = 0;
  for (uint step = 0; step < STEPS; step += BATCH, products += BATCH * STRIDE) {
    // Kept, because a second read might not be wrong.
    cells actual[BATCH];
    cells differences = 0;
#pragma unroll
    for (uint k = 0; k < BATCH; ++k) {
      actual[k] = data[(step + k) * GROUP];
      differences |= actual[k] ^ pattern(products + k * STRIDE, mask);
    }
    if (!has_bits(differences)) continue;
#pragma unroll
    for (uint k = 0; k < BATCH; ++k) {
      wrong = note(actual[k], pattern(products + k * STRIDE, mask),
                   first_vector() + (step + k) * GROUP, wrong, tally, log);
    }
  }
  if (wrong != 0) atomic_add(tally + WRONG, wrong);
  atomic_inc(tally + get_local_id(0));
}
