// Each marked line has one fault, and no other line has any.
void put(local int* p, int at, int value) { p[at] = value; }

kernel void k(int n, global const int* x, global int* y, global int* t, local int* tile) {
  local int counter, flag, same[2], copied[64], unfenced[64];
  local uchar bytes[64];
  local int4 lanes;
  const int g = get_global_id(0), l = get_local_id(0);
  put(tile, l, g);
  uint s = tile[l ^ 1];  // race with 2
  if (l == 0) counter = 0;
  atomic_inc(&counter);  // race with 11
  flag = 1;              // same-value race with 13
  // Only the second of these cells gets different values.
  same[l % 2] = l == 63;  // race with 15
  bytes[l] = 0;
  s += *(local uint*)(bytes + l / 4 * 4);  // race with 16
  if (l == 0) lanes.xy = 1;
  if (l == 1) lanes.yz = 2;  // race with 18
  t[g] = g;
  unfenced[l] = g;
  barrier(CLK_GLOBAL_MEM_FENCE);
  s += unfenced[63 - l];  // race with 21
  s += t[g ^ 1];
  s += t[g ^ 64];  // race with 20
  event_t event = async_work_group_copy(copied, x, 64, 0);
  barrier(CLK_LOCAL_MEM_FENCE);
  s += copied[l];  // race with 26
  wait_group_events(1, &event);
  y[g] = s;
}
