#pragma once

#include "harness/bench/benchmark.hpp"
#include "mandelbrot/rendering/resolved_scene.hpp"

#include <vector>

namespace clproof::mandelbrot {

/// A view that is all interior; the whole set; and a view of the boundary, where neighbours differ
/// most.
enum class BenchmarkView { inside, home, seahorse };

/// A scene of that view, at the size that suits the device.
ResolvedScene benchmark_scene(const BenchmarkContext& bench, BenchmarkView view,
                              Precision precision);

/// Kernel time for a scene's counts. The amount is the iterations executed if it is brute force,
/// and otherwise the pixels.
Trial mandelbrot_trial(BenchmarkContext& bench, BenchmarkView view, Precision precision,
                       bool brute_force);

std::vector<Benchmark> mandelbrot_benchmarks();

}  // namespace clproof::mandelbrot
