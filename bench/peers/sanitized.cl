// The kernels that sanitizers are timed on. sanitized.cu has their twins.

#define TILE 16
#define GROUP 256

kernel void gemm(int n, global const float* a, global const float* b, global float* c) {
  local float a_tile[TILE][TILE];
  local float b_tile[TILE][TILE];
  const int x = get_local_id(0), y = get_local_id(1);
  const int column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int start = 0; start < n; start += TILE) {
    a_tile[y][x] = a[row * n + start + x];
    b_tile[y][x] = b[(start + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; ++k) sum += a_tile[y][k] * b_tile[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + column] = sum;
}

kernel void stencil(int n, global const float* a, global float* c) {
  const int x = get_global_id(0), y = get_global_id(1);
  const int at = y * n + x;
  if (x == 0 || y == 0 || x == n - 1 || y == n - 1) {
    c[at] = a[at];
  } else {
    c[at] = 0.2f * (a[at] + a[at - 1] + a[at + 1] + a[at - n] + a[at + n]);
  }
}

kernel void reduction(int n, global const float* a, global float* c) {
  local float sums[GROUP];
  const int own = get_local_id(0);
  sums[own] = a[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int step = GROUP / 2; step > 0; step /= 2) {
    if (own < step) sums[own] += sums[own + step];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (own == 0) c[get_group_id(0)] = sums[0];
}
