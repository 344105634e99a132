// Streams halves to floats and back, WIDTH at a time.

INLINE size_t work_item(void) { return get_global_id(1) * get_global_size(0) + get_global_id(0); }

kernel void widen(global const half* restrict halves, global reals* restrict floats) {
  floats[work_item()] = VECTOR(vloada_half)(work_item(), halves);
}

kernel void narrow(global half* restrict halves, global const reals* restrict floats) {
  VECTOR(vstorea_half)(floats[work_item()], work_item(), halves);
}
