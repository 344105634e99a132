// OpenCL C 2.0's generic pointers, atomics and collectives. Each marked line has one fault.
int load(const int* p, int at) {
  return p[at];  // out-of-bounds, called from 16
}
void store(int* p, int at, int value) { p[at] = value; }  // race with 5

kernel void k(int n, global const int* x, global int* y, global int* t, local int* tile) {
  local atomic_int turn;
  local int pairs[64];
  const int g = get_global_id(0), l = get_local_id(0);
  int own[2] = {1, 2};
  store(tile, l, g);
  if (l == 0) atomic_init(&turn, 0);
  work_group_barrier(CLK_LOCAL_MEM_FENCE);
  uint s = load(own, l % 2) + load(x, g);
  s += load(tile, l + 1);
  store(t, g / 2, g);
  s += work_group_reduce_add(1) + atomic_fetch_add_explicit(&turn, 1, memory_order_relaxed);
  if (l > 3) s += work_group_any(s);  // divergent-barrier
  pairs[l] = g;
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  s += pairs[l ^ 1];
  pairs[l] = s;  // race with 22
  y[g] = s;
}
