// Kernels that put a half load or store in its address space. source.cpp cuts one out by its title,
// and defines its macros. BODY is a switch among the calls under test, each of which reads vector
// `from` of `in` and writes vector `to` of `out`.

// load global
kernel void probe(ARGUMENTS) {
  const size_t to = get_global_id(0);
  if (to >= items) return;
  SPACE const half* in = (SPACE const half*)input + shift;
  global float* out = output + GUARD;
  const size_t from = to + 1;
  BODY;
}

// load local
// Each work-item loads halves that others put in local memory.
kernel void probe(ARGUMENTS) {
  local ushort16 storage[GROUP + 3];
  local ushort* copy = (local ushort*)storage;
  const uint size = get_local_size(0);
  const uint first = get_group_id(0) * size;
  const uint halves = first < items ? shift + (min(size, items - first) + 1) * pitch : 0;
  for (uint k = size - 1 - get_local_id(0); k < halves; k += size)
    copy[k] = input[first * pitch + k];
  barrier(CLK_LOCAL_MEM_FENCE);

  const size_t to = get_global_id(0);
  if (to >= items) return;
  local const half* in = (local const half*)copy + shift;
  global float* out = output + GUARD;
  const size_t from = get_local_id(0) + 1;
  BODY;
}

// load private
kernel void probe(ARGUMENTS) {
  const size_t to = get_global_id(0);
  if (to >= items) return;
  ushort16 storage[4];
  ushort* copy = (ushort*)storage;
  const size_t from = 1 + to % 2;
  for (uint k = 0; k < shift + (from + 1) * pitch; ++k)
    copy[k] = input[(to + 1 - from) * pitch + k];
  const half* in = (const half*)copy + shift;
  global float* out = output + GUARD;
  BODY;
}

// store global
kernel void probe(ARGUMENTS) {
  const size_t from = get_global_id(0);
  if (from >= items) return;
  global const IN* in = input;
  global half* out = (global half*)output + GUARD + shift;
  const size_t to = from * repeats * stride + (stride > 1);
  BODY;
}

// store local
// The group's part of the output goes to local memory and back, gaps and all, and each work-item
// takes back halves that others stored.
kernel void probe(ARGUMENTS) {
  local ushort16 storage[2 * GROUP + 3];
  local ushort* copy = (local ushort*)storage + shift;
  const uint size = get_local_size(0);
  const uint first = get_group_id(0) * size;
  const uint halves = first < items ? min(size, items - first) * stride * pitch : 0;
  global ushort* part = output + GUARD + shift + (halves ? first * stride * pitch : 0);
  for (uint k = get_local_id(0); k < halves; k += size) copy[k] = part[k];
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  const size_t from = get_global_id(0);
  if (from < items) {
    global const IN* in = input;
    local half* out = (local half*)copy;
    const size_t to = get_local_id(0) * stride + (stride > 1);
    BODY;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint k = size - 1 - get_local_id(0); k < halves; k += size) part[k] = copy[k];
}

// store private
// A work-item's vector goes to private memory and back with the gap on each side.
kernel void probe(ARGUMENTS) {
  const size_t from = get_global_id(0);
  if (from >= items) return;
  ushort16 storage[6];
  ushort* copy = (ushort*)storage + shift;
  global ushort* part = output + GUARD + shift + from * stride * pitch;
  for (uint k = 0; k < stride * pitch; ++k) copy[k] = part[k];
  global const IN* in = input;
  half* out = (half*)copy;
  const size_t to = stride > 1;
  BODY;
  for (uint k = 0; k < stride * pitch; ++k) part[k] = copy[k];
}
