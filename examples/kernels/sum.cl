// Adds n numbers to *total. Each work-item adds ITEMS of them, and each work-group adds up its
// work-items' sums as a tree.
kernel void sum(global const uint* x, uint n, global uint* total, local uint* partial) {
  const uint own = get_local_id(0);
  const uint first = get_group_id(0) * GROUP * ITEMS + own;
  uint value = 0;
  for (uint step = 0; step < ITEMS; ++step) {
    const uint at = first + step * GROUP;
    if (at < n) value += x[at];
  }
  partial[own] = value;
  for (uint reach = GROUP / 2; reach > 0; reach /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (own < reach) partial[own] += partial[own + reach];
  }
  if (own == 0) atomic_add(total, partial[0]);
}

// The same with no tricks, in one work-item.
kernel void plain_sum(global const uint* x, uint n, global uint* total) {
  uint value = 0;
  for (uint at = 0; at < n; ++at) value += x[at];
  *total += value;
}
