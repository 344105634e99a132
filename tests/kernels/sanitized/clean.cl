// Code that a careless check would accuse. Each work-item's result is 42.
#ifndef M_PI_F
#define M_PI_F not_a_number
#endif
#if __OPENCL_VERSION__ < 120 || !defined(cl_khr_byte_addressable_store)
#error the device's macros were not used
#endif
typedef struct {
  char tag;
  int value;
} Padded;
typedef struct __attribute__((packed)) {
  char tag;
  int value;
} Packed;
typedef struct {
  local int *begin, *end;
} Span;
constant char text[] = "a;b,c)";

int total(local int* tile, int value) {
  const int l = get_local_id(0);
  tile[l] = value;
  for (int step = 32; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l >= step) continue;
    tile[l] += tile[l + step];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  const int sum = tile[0];
  barrier(CLK_LOCAL_MEM_FENCE);
  return sum;
}

int private_things(int g, global const int* x) {
  union {
    float number;
    uint bits;
  } pun;
  pun.number = 1;
  Padded a, b;
  a.value = 1;
  b = a;
  Packed packed[2] = {{1, 2}, {.value = 3}};
  int unset, ignored = unset + 1;
  float4 v;
  v.lo = (float2)(M_PI_F);
  const int2 chosen = select((int2)(unset, 1), (int2)(1, ignored), (int2)(-1, 0));
  global const int* before = x - 5;
  int tries = 0;
again:
  if (++tries < 3) goto again;
  const int size = 2, twice = 2 * size;
  int sized[twice];
  int grid[2][2] = {{0, 0}, {0, 0}}, (*rows)[2] = grid;
  tries += rows[g % 2][1];
  sized[3] = ({ g < 128 && x[g] ? 1 : x[1000]; });
  ushort halves[2];
  vstore_half(1.0f, 1, (half*)halves);
  tries *= vload_half(1, (const half*)halves);
  return (pun.bits == 0x3f800000) + b.value + packed[g % 2].value - g % 2 + (int)(2 * v).y +
         chosen.x + chosen.y + before[5] + tries + sized[3] + (text[1] == ';');
}

kernel void k(int n, global const int* x, global int* y, global int* t, local int* tile) {
  local int first[64], second[64], count;
  local uchar bytes[64];
  local int4 lanes[16];
  const int g = get_global_id(0), l = get_local_id(0);
  int s = private_things(g, x);
  bytes[l] = 1;
  lanes[l / 4][l % 4] = 1;
  if (l == 0) count = 0;
  event_t event;
  event = async_work_group_copy(first, x, 64, 0);
  wait_group_events(1, &event);
  second[l] = first[63 - l];
  t[g] = 1;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  atomic_inc(&count);
  const Span spans[] = {{first, first + 64}, {second, second + 64}};
  s += spans[l % 2].end[-1] + spans[l % 2].begin[0] + bytes[l ^ 1] + lanes[l % 16].w + t[g ^ 1];
  // Each work-group takes one way, though only a run can show that.
  switch (g / 64) {
    case 0:
      s += x[g] ? total(tile, 1) / 64 : total(tile, 0);
      break;
    default:
      if (x[g] == 0) return;
      s += total(tile, 2) / 128;
  }
  y[g] = s + ((int[]){18, 18})[l % 2];
  if (l > 0) return;
  if (x[g] == 0) barrier(CLK_LOCAL_MEM_FENCE);
}
