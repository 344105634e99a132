// Atomics with fences order other accesses. Each marked line has one fault.
kernel void k(int n, global const int* x, global int* y, global int* t, local int* tile) {
  local int is_last, slot;
  const int g = get_global_id(0), l = get_local_id(0);
  // The last work-group to finish reads what all have written. The counter starts at 1.
  if (l == 0) {
    t[get_group_id(0)] = g;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    is_last = atomic_inc((global int*)x) == get_num_groups(0);
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  y[g] = is_last ? t[l % get_num_groups(0)] : 0;
  // A swap checks the plain read before it.
  if (l == 0) slot = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  int seen;
  do seen = slot;
  while (atomic_cmpxchg(&slot, seen, seen + 1) != seen);
  t[2] = g;  // race with 19
}
