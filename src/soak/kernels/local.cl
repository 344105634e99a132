// Words travel round two rings of local memory, from one work-item to another. Each hop changes
// them in a way that can be undone, so an error stays.

INLINE void hop(local const uint4* from, local uint4* to) {
#pragma unroll
  for (uint slot = 0; slot < CELLS / GROUP; ++slot) {
    const uint cell = slot * GROUP + get_local_id(0);
    to[cell] = from[(cell + HOP) % CELLS] * GOLDEN + 1;
  }
}

kernel void soak_local(global uint* out, uint seed, uint rounds) {
  local uint4 even[CELLS];
  local uint4 odd[CELLS];
  for (uint cell = get_local_id(0); cell < CELLS; cell += GROUP) {
    const uint4 bits = (seed + 4 * cell + (uint4)(0, 1, 2, 3)) * GOLDEN;
    even[cell] = bits ^ (bits >> 16);
  }
  for (uint round = 0; round < rounds; ++round) {
    barrier(CLK_LOCAL_MEM_FENCE);
    hop(even, odd);
    barrier(CLK_LOCAL_MEM_FENCE);
    hop(odd, even);
  }
  uint digest = 0;
  for (uint cell = get_local_id(0); cell < CELLS; cell += GROUP) {
    const uint4 words = even[cell];
    digest =
        (((digest * GOLDEN + words.x) * GOLDEN + words.y) * GOLDEN + words.z) * GOLDEN + words.w;
  }
  out[get_global_id(0)] = digest + (uint)get_global_id(0) * GOLDEN;
}
