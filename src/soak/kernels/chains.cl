// Long chains of arithmetic, which carry an error in any step to their end. Each lane writes one
// word. Lanes PERIOD apart do the same work, so the host has few to replay.

typedef VECTOR(uint) uints;

#if FUSED
#define MULTIPLY_ADD(a, b, c) fma(a, b, c)
#else
#define MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))
#endif

#if INTEGER

typedef uints values;
INLINE values start_from(uints random) { return random; }
INLINE uints word_of(values value) { return value; }

// It can be undone, so two states never meet.
INLINE values next(values older, values newer) {
  return rotate(newer, (uints)(13)) ^ (older * GOLDEN + newer);
}

#else

typedef reals values;
INLINE values start_from(uints random) {
  return JOIN(convert_, VECTOR(REAL))(random >> 8) * (real)0x1p-24f - (real)0.5f;
}

INLINE uints word_of(values value) {
#if DOUBLE
  const VECTOR(ulong) bits = VECTOR(as_ulong)(value);
  return VECTOR(convert_uint)(bits ^ (bits >> 32));
#else
  return VECTOR(as_uint)(value);
#endif
}

// Henon's map. It is chaotic but bounded, so an error grows, and every bit of a fraction is busy.
INLINE values next(values older, values newer) {
  return MULTIPLY_ADD(newer, newer, MULTIPLY_ADD(older, (reals)(0.3f), (reals)(-1.4f)));
}

#endif

INLINE uints scramble(uints bits) {
  bits = (bits ^ (bits >> 16)) * GOLDEN;
  bits = (bits ^ (bits >> 15)) * GOLDEN;
  return bits ^ (bits >> 16);
}

kernel void KERNEL(global uint* out, uint seed, uint rounds) {
  uint numbers[WIDTH];
#pragma unroll
  for (uint lane = 0; lane < WIDTH; ++lane) numbers[lane] = get_global_id(0) * WIDTH + lane;
  const uints index = LOAD(numbers);
  const uints key = seed + index % PERIOD * (2 * CHAINS);
  values x[CHAINS];
  values y[CHAINS];
#pragma unroll
  for (uint chain = 0; chain < CHAINS; ++chain) {
    x[chain] = start_from(scramble(key + 2 * chain));
    y[chain] = start_from(scramble(key + 2 * chain + 1));
  }
  for (uint round = 0; round < rounds; ++round) {
#pragma unroll
    for (uint step = 0; step < STEPS; step += 2) {
#pragma unroll
      for (uint chain = 0; chain < CHAINS; ++chain) x[chain] = next(x[chain], y[chain]);
#pragma unroll
      for (uint chain = 0; chain < CHAINS; ++chain) y[chain] = next(y[chain], x[chain]);
    }
  }
  uints digest = 0;
#pragma unroll
  for (uint chain = 0; chain < CHAINS; ++chain)
    digest = (digest * GOLDEN + word_of(x[chain])) * GOLDEN + word_of(y[chain]);
  STORE(digest + index * GOLDEN, out + get_global_id(0) * WIDTH);
}
