// Streams through memory. A work-item takes STREAMS vectors, a whole launch's width apart.

typedef VECTOR(uint) uints;

INLINE size_t place(uint stream) {
  const size_t item = get_global_id(1) * get_global_size(0) + get_global_id(0);
  return stream * get_global_size(0) * get_global_size(1) + item;
}

// Every work-item's words add up to `wanted`, so each is checked, and yet nothing is written.
kernel void read(global const uints* data, volatile global uint* mismatches, uint wanted) {
  uints sum = 0;
#pragma unroll
  for (uint stream = 0; stream < STREAMS; ++stream) {
    FETCH_AHEAD((global const uint*)(data + place(stream)));
    sum += data[place(stream)];
  }
  uint lanes[WIDTH];
  STORE(sum, lanes);
  uint total = 0;
#pragma unroll
  for (int lane = 0; lane < WIDTH; ++lane) total += lanes[lane];
  if (total != wanted) atomic_inc(mismatches);
}

kernel void copy(global const uints* restrict data, global uints* restrict out) {
  uints values[STREAMS];
#pragma unroll
  for (uint stream = 0; stream < STREAMS; ++stream) values[stream] = data[place(stream)];
#pragma unroll
  for (uint stream = 0; stream < STREAMS; ++stream) out[place(stream)] = values[stream];
}
