// CHAINS independent chains, of which the first ADDERS only add and the rest multiply and add.
// With a factor and a term of 1, every step is exact, so the host knows the result.

#if FUSED
#define MULTIPLY_ADD fma
#else
#define MULTIPLY_ADD mad
#endif

kernel void chains(global real* out, global const real* starts, real factor, real term,
                   uint rounds) {
  const reals start = LOAD(starts) + (real)(get_global_id(0) % 64);
  reals values[CHAINS];
#pragma unroll
  for (int chain = 0; chain < CHAINS; ++chain) values[chain] = start + (real)chain;
  for (uint round = 0; round < rounds; ++round) {
#pragma unroll
    for (int step = 0; step < STEPS; ++step) {
#pragma unroll
      for (int chain = 0; chain < CHAINS; ++chain) {
        values[chain] = chain < ADDERS
                            ? values[chain] + term
                            : MULTIPLY_ADD(values[chain], (reals)(factor), (reals)(term));
      }
    }
  }
  reals sum = 0;
#pragma unroll
  for (int chain = 0; chain < CHAINS; ++chain) sum += values[chain];
  STORE(sum, out + get_global_id(0) * WIDTH);
}
