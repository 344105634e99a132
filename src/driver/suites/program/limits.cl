// Kernels that use what a device advertises.

// Every work-item of a group must be there: the first adds up what the others left.
kernel void work_group(global uint* out, local uint* shared) {
  const uint size = get_local_size(0) * get_local_size(1) * get_local_size(2);
  const uint id =
      (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
  if (id == 0) *shared = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(shared, id + 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id == size - 1) out[get_group_id(0)] = *shared;
}

kernel void local_memory(global uint* out, volatile local uint* shared, uint words) {
  for (uint k = 0; k < words; ++k) shared[k] = k;
  uint intact = 0;
  for (uint k = 0; k < words; ++k) intact += shared[k] == k;
  *out = intact;
}

kernel void constant_memory(global uint* out, constant uint* table, uint last) {
  *out = table[last];
}

kernel void scramble(global uint* out, uint seed) {
  uint value = seed + get_global_id(0);
  for (int round = 0; round < 8; ++round) value = rotate(value * 2654435761u, 13u) + round;
  out[get_global_id(0)] = value;
}
