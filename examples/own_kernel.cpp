// Runs, verifies and times a kernel of your own.
#include <clproof/clproof.hpp>

#include <cmath>
#include <iostream>

constexpr const char* source = R"(
kernel void lengths(global const float* x, global const float* y, global float* out, uint count) {
  const size_t i = get_global_id(0);
  if (i < count) out[i] = hypot(x[i], y[i]);
})";

int main() try {
  constexpr cl_uint count = 1'000'003;
  const auto x = clproof::random_values(count, -10.0F, 10.0F, /*seed=*/1);
  const auto y = clproof::random_values(count, -10.0F, 10.0F, /*seed=*/2);
  std::vector<double> expected(count);
  for (cl_uint i = 0; i < count; ++i) expected[i] = std::hypot(double{x[i]}, y[i]);

  const clproof::Context context;  // A GPU if there is one, else a CPU.
  clproof::Queue queue(context);
  clproof::Kernel kernel(clproof::Program(context, source), "lengths");
  const clproof::Buffer<float> xs(context, x);
  const clproof::Buffer<float> ys(context, y);
  const clproof::Buffer<float> out(context, count);
  const clproof::Range range = kernel.padded_range({count});
  const clproof::Samples time =
      clproof::time_runs([&] { return queue.launch(kernel, range, xs, ys, out, count).seconds(); });

  const auto result = clproof::compare(expected, queue.read(out), {.ulps = 4});
  std::cout << result.summary() << '\n'
            << count / time.median / 1e6 << " million a second: the median of " << time.count
            << " runs, with a spread of " << 100 * time.spread << "%\n";
  return result.passed() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
