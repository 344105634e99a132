// Each marked line has one fault, and no other line has any.
int exchange(local int* tile, int value) {
  barrier(CLK_LOCAL_MEM_FENCE);  // divergent-barrier, called from 9
  return value;
}
int counted(int value);
kernel void k(int n, global const int* x, global int* y, global int* t, local int* tile) {
  const int g = get_global_id(0), l = get_local_id(0);
  if (l < 32) y[g] = exchange(tile, g);
  if (l % 2) {
    barrier(CLK_LOCAL_MEM_FENCE);  // divergent-barrier
  } else {
    barrier(CLK_GLOBAL_MEM_FENCE);  // divergent-barrier
  }
  for (int i = l; i < 100; i += 64) barrier(CLK_LOCAL_MEM_FENCE);  // divergent-barrier
  int steps = 2;
  if (l == 9) steps = 3;
  while (steps--) barrier(CLK_LOCAL_MEM_FENCE);                   // divergent-barrier
  event_t event = async_work_group_copy(tile, x + l / 63, 8, 0);  // divergent-barrier
  wait_group_events(1, &event);
  y[g] = l < 32 && counted(g);
  if (g == 70) goto end;
  barrier(CLK_LOCAL_MEM_FENCE);  // divergent-barrier
end:
  y[g] = 1;
}

int counted(int value) {
  barrier(CLK_LOCAL_MEM_FENCE);  // divergent-barrier
  return value;
}
