// The workloads in CUDA, on the problems of `clproof bench`. Prints their rates as JSON.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

namespace {

void require(bool condition, const char* fault) {
  if (condition) return;
  std::fprintf(stderr, "%s (%s)\n", fault, cudaGetErrorString(cudaGetLastError()));
  std::exit(1);
}

template <class T>
T* on_device(const std::vector<T>& values) {
  T* memory = nullptr;
  require(cudaMalloc(&memory, values.size() * sizeof(T)) == cudaSuccess, "cannot allocate");
  cudaMemcpy(memory, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return memory;
}

template <class T>
void to_host(std::vector<T>& values, const T* memory) {
  cudaMemcpy(values.data(), memory, values.size() * sizeof(T), cudaMemcpyDeviceToHost);
}

// The median time at the best size of block.
template <class Launch>
double best_seconds(const Launch& launch) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  double best = INFINITY;
  for (const unsigned block : {64, 128, 256, 512}) {
    std::vector<float> milliseconds(41);
    for (float& took : milliseconds) {
      cudaEventRecord(start);
      launch(block);
      cudaEventRecord(stop);
      require(cudaEventSynchronize(stop) == cudaSuccess, "a launch failed");
      cudaEventElapsedTime(&took, start, stop);
    }
    std::sort(milliseconds.begin(), milliseconds.end());
    best = std::min(best, milliseconds[milliseconds.size() / 2] * 1e-3);
  }
  return best;
}

__global__ void price(const double* __restrict__ in, double* __restrict__ out, size_t rows) {
  const size_t row = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  const double spot = in[row], strike = in[rows + row], time = in[2 * rows + row];
  const double growth = in[3 * rows + row] * time, vol = in[4 * rows + row];
  const double variance = vol * vol * time;
  const double per_spread = rsqrt(variance);
  const double discounted = strike * exp(-growth);
  const double d1 = (log(spot / strike) + growth + 0.5 * variance) * per_spread;
  const double d2 = d1 - variance * per_spread;
  const double call = 0.5 * (spot * erfc(-d1 * M_SQRT1_2) - discounted * erfc(-d2 * M_SQRT1_2));
  out[row] = call;
  out[rows + row] = call - spot + discounted;
}

double pricing_rate() {
  constexpr size_t rows = (size_t{1} << 31) / 56 / 512 * 512;
  constexpr double ranges[5][2] = {{10, 100}, {10, 100}, {1, 10}, {0.01, 0.05}, {0.01, 0.1}};
  std::mt19937_64 random(1);
  std::vector<double> in, out(2 * rows);
  for (const auto& [low, high] : ranges) {
    std::uniform_real_distribution<double> draw(low, high);
    for (size_t row = 0; row < rows; ++row) in.push_back(draw(random));
  }
  const double* inputs = on_device(in);
  double* outputs = on_device(out);
  const double seconds =
      best_seconds([&](unsigned block) { price<<<rows / block, block>>>(inputs, outputs, rows); });
  to_host(out, outputs);
  for (size_t row = 0; row < rows; row += 1009) {
    const double spread = in[4 * rows + row] * std::sqrt(in[2 * rows + row]);
    const double strike = in[rows + row] * std::exp(-in[3 * rows + row] * in[2 * rows + row]);
    const double d1 = std::log(in[row] / strike) / spread + spread / 2;
    const double call =
        (in[row] * std::erfc(-d1 * M_SQRT1_2) - strike * std::erfc((spread - d1) * M_SQRT1_2)) / 2;
    require(std::abs(out[row] - call) < 1e-11, "a price is wrong");
  }
  return rows / seconds;
}

constexpr int side = 4096;

struct Scene {
  const char* name;
  double x, y, size;
  int cap;
};

struct Orbit {
  __host__ __device__ Orbit(const Scene& scene, int column, int row)
      : cx(fma(column - side / 2.0, scene.size / side, scene.x)),
        cy(fma(side / 2.0 - row, scene.size / side, scene.y)),
        x(cx),
        y(cy) {}

  __host__ __device__ bool inside() const { return fma(x, x, y * y) <= 4; }
  __host__ __device__ void step() {
    const double next = fma(x, x, fma(-y, y, cx));
    y = fma(x + x, y, cy);
    x = next;
  }
  __host__ __device__ int finish(int count, int cap) {
    for (; count < cap && inside(); ++count) step();
    return count;
  }

  double cx, cy, x, y;
};

// Warps are compact tiles, and test for escape every 32 iterations.
__global__ void mandelbrot(int* counts, Scene scene) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  Orbit orbit(scene, column, row);
  int count = 0;
  for (Orbit ahead = orbit; count + 32 <= scene.cap; count += 32, orbit = ahead) {
#pragma unroll
    for (int step = 0; step < 32; ++step) ahead.step();
    if (!ahead.inside()) break;
  }
  counts[row * side + column] = orbit.finish(count, scene.cap);
}

double pixel_rate(const Scene& scene) {
  std::vector<int> counts(side * side);
  int* memory = on_device(counts);
  const double seconds = best_seconds([&](unsigned block) {
    mandelbrot<<<dim3(side / 8, side / (block / 8)), dim3(8, block / 8)>>>(memory, scene);
  });
  to_host(counts, memory);
  for (int pixel = 0; pixel < side * side; pixel += 1009) {
    require(counts[pixel] == Orbit(scene, pixel % side, pixel / side).finish(0, scene.cap),
            "a count is wrong");
  }
  return counts.size() / seconds;
}

}  // namespace

int main() {
  std::printf("{\"cuda/price\": %g", pricing_rate());
  std::printf(", \"cuda/inside\": %g", 1024 * pixel_rate({"inside", -0.1, 0, 0.1, 1024}));
  for (const Scene& scene : {Scene{"home", -0.5, 0, 3, 1024},
                             Scene{"seahorse", -0.743643887037151, 0.13182590420533, 3e-5, 4096}}) {
    std::printf(", \"cuda/%s\": %g", scene.name, pixel_rate(scene));
  }
  std::puts("}");
}
