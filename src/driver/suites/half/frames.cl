// Kernels that put a half load or store in its address space. plans.cpp cuts one out by its title,
// and replaces the words in capitals. BODY is the call under test, or a switch among several. Each
// reads vector `from` of `in` and writes vector `to` of `out`.
//
// The aliasing rules let only half and the character types touch a half. So CELL is half where the
// device has that type, and otherwise uchar; PER_HALF is the cells in a half.

// load global
kernel void probe(ARGUMENTS) {
  const size_t to = get_global_id(0);
  if (to >= items) return;
  SPACE const half* in = input + shift;
  const size_t from = to + 1;
  global float* out = output;
  BODY;
}

// load local
kernel void probe(ARGUMENTS, local uint8* storage) {
  // Each work-item loads halves that others put in local memory.
  local CELL* copy = (local CELL*)storage;
  const uint size = get_local_size(0);
  const uint first = get_group_id(0) * size;
  const uint halves = first < items ? shift + (min(size, items - first) + 1) * pitch : 0;
  global const CELL* part = (global const CELL*)(input + (halves ? first * pitch : 0));
  for (uint k = size - 1 - get_local_id(0); k < PER_HALF * halves; k += size) copy[k] = part[k];
  barrier(CLK_LOCAL_MEM_FENCE);

  const size_t to = get_global_id(0);
  if (to >= items) return;
  local const half* in = (local const half*)storage + shift;
  const size_t from = get_local_id(0) + 1;
  global float* out = output;
  BODY;
}

// load private
kernel void probe(ARGUMENTS) {
  const size_t to = get_global_id(0);
  if (to >= items) return;
  CELL storage[PER_HALF * 64] __attribute__((aligned(32)));
  const size_t from = 1 + to % 2;
  global const CELL* part = (global const CELL*)(input + (to + 1 - from) * pitch);
  for (uint k = 0; k < PER_HALF * (shift + (from + 1) * pitch); ++k) storage[k] = part[k];
  const half* in = (const half*)storage + shift;
  global float* out = output;
  BODY;
}

// store global
kernel void probe(ARGUMENTS) {
  const size_t from = get_global_id(0);
  if (from >= items) return;
  global const SOURCE* in = input;
  global half* out = output + shift;
  const size_t to = from * repeats * stride + (stride > 1);
  BODY;
}

// store local
kernel void probe(ARGUMENTS, local uint8* storage) {
  // The group's part of the output goes to local memory and back, gaps and all, and each work-item
  // takes back halves that others stored.
  local half* out = (local half*)storage + shift;
  local CELL* copy = (local CELL*)out;
  const uint size = get_local_size(0);
  const uint first = get_group_id(0) * size;
  const uint halves = first < items ? min(size, items - first) * stride * pitch : 0;
  global CELL* part = (global CELL*)(output + shift + (halves ? first * stride * pitch : 0));
  for (uint k = get_local_id(0); k < PER_HALF * halves; k += size) copy[k] = part[k];
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  const size_t from = get_global_id(0);
  if (from < items) {
    global const SOURCE* in = input;
    const size_t to = get_local_id(0) * stride + (stride > 1);
    BODY;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint k = size - 1 - get_local_id(0); k < PER_HALF * halves; k += size) part[k] = copy[k];
}

// store private
kernel void probe(ARGUMENTS) {
  // A work-item's vector goes to private memory and back with the gap on each side.
  const size_t from = get_global_id(0);
  if (from >= items) return;
  CELL storage[PER_HALF * 96] __attribute__((aligned(32)));
  half* out = (half*)storage + shift;
  CELL* copy = (CELL*)out;
  global CELL* part = (global CELL*)(output + shift + from * stride * pitch);
  for (uint k = 0; k < PER_HALF * stride * pitch; ++k) copy[k] = part[k];
  global const SOURCE* in = input;
  const size_t to = stride > 1;
  BODY;
  for (uint k = 0; k < PER_HALF * stride * pitch; ++k) part[k] = copy[k];
}
