// The CUDA twins of sanitized.cl. It prints the seconds that one kernel takes at one width.

#include <algorithm>
#include <cstdio>
#include <string>

constexpr int tile = 16;
constexpr int group = 256;

__global__ void gemm(int n, const float* a, const float* b, float* c) {
  __shared__ float a_tile[tile][tile];
  __shared__ float b_tile[tile][tile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int column = blockIdx.x * tile + x, row = blockIdx.y * tile + y;
  float sum = 0;
  for (int start = 0; start < n; start += tile) {
    a_tile[y][x] = a[row * n + start + x];
    b_tile[y][x] = b[(start + y) * n + column];
    __syncthreads();
    for (int k = 0; k < tile; ++k) sum += a_tile[y][k] * b_tile[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

__global__ void stencil(int n, const float* a, float* c) {
  const int x = blockIdx.x * tile + threadIdx.x, y = blockIdx.y * tile + threadIdx.y;
  const int at = y * n + x;
  if (x == 0 || y == 0 || x == n - 1 || y == n - 1) {
    c[at] = a[at];
  } else {
    c[at] = 0.2f * (a[at] + a[at - 1] + a[at + 1] + a[at - n] + a[at + n]);
  }
}

__global__ void reduction(const float* a, float* c) {
  __shared__ float sums[group];
  const int own = threadIdx.x;
  sums[own] = a[blockIdx.x * group + own];
  __syncthreads();
  for (int step = group / 2; step > 0; step /= 2) {
    if (own < step) sums[own] += sums[own + step];
    __syncthreads();
  }
  if (own == 0) c[blockIdx.x] = sums[0];
}

int main(int count, char** words) {
  if (count != 3) return 2;
  const std::string kernel = words[1];
  const int n = std::stoi(words[2]);
  float* buffers[3];
  for (float*& buffer : buffers) {
    cudaMalloc(&buffer, sizeof(float) * n * n);
    cudaMemset(buffer, 0, sizeof(float) * n * n);
  }
  const auto [a, b, c] = buffers;
  const dim3 grid(n / tile, n / tile), block(tile, tile);
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  float best = 1e9;
  // The first run loads the code.
  for (int run = 0; run < 2; ++run) {
    cudaEventRecord(start);
    if (kernel == "gemm") gemm<<<grid, block>>>(n, a, b, c);
    if (kernel == "stencil") stencil<<<grid, block>>>(n, a, c);
    if (kernel == "reduction") reduction<<<n * n / group, group>>>(a, c);
    cudaEventRecord(stop);
    if (cudaEventSynchronize(stop) != cudaSuccess || cudaGetLastError() != cudaSuccess) return 1;
    float milliseconds = 0;
    cudaEventElapsedTime(&milliseconds, start, stop);
    best = std::min(best, milliseconds);
  }
  std::printf("%g\n", best / 1e3);
}
