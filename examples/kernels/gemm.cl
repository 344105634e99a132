// c = a b, for square matrices stored by rows. A work-group of GROUP_X x GROUP_Y work-items
// computes a tile of c, and each work-item computes WORK_X x WORK_Y of its elements. The tile's
// rows of a and columns of b pass through local memory, DEPTH steps at a time.
#define TILE_X (GROUP_X * WORK_X)
#define TILE_Y (GROUP_Y * WORK_Y)

kernel void gemm(int n, global const float* a, global const float* b, global float* c) {
  local float a_tile[TILE_Y][DEPTH];
  local float b_tile[DEPTH][TILE_X];
  const int x = get_local_id(0);
  const int y = get_local_id(1);
  const int left = get_group_id(0) * TILE_X;
  const int top = get_group_id(1) * TILE_Y;

  float sums[WORK_Y][WORK_X] = {{0}};
  for (int start = 0; start < n; start += DEPTH) {
    for (int at = y * GROUP_X + x; at < TILE_Y * DEPTH; at += GROUP_X * GROUP_Y) {
      a_tile[at / DEPTH][at % DEPTH] = a[(top + at / DEPTH) * n + start + at % DEPTH];
    }
    for (int at = y * GROUP_X + x; at < DEPTH * TILE_X; at += GROUP_X * GROUP_Y) {
      b_tile[at / TILE_X][at % TILE_X] = b[(start + at / TILE_X) * n + left + at % TILE_X];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < DEPTH; ++k) {
#pragma unroll
      for (int i = 0; i < WORK_Y; ++i) {
#pragma unroll
        for (int j = 0; j < WORK_X; ++j) {
          sums[i][j] += a_tile[y * WORK_Y + i][k] * b_tile[k][x * WORK_X + j];
        }
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int i = 0; i < WORK_Y; ++i) {
    for (int j = 0; j < WORK_X; ++j) {
      c[(top + y * WORK_Y + i) * n + left + x * WORK_X + j] = sums[i][j];
    }
  }
}

// The same with no tricks, in one work-item for each element.
kernel void plain_gemm(int n, global const float* a, global const float* b, global float* c) {
  const int column = get_global_id(0);
  const int row = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}
