#pragma once

#include <clproof/mandelbrot.hpp>
#include "harness/bench/benchmark.hpp"

#include <optional>
#include <string>

namespace clproof {

/// Wholly interior; the whole set; and a view of the boundary, where neighbours differ most.
enum class Place { inside, home, seahorse };

/// A resolved scene, at the size that suits the device.
Scene benchmark_scene(const BenchmarkContext& bench, Place place, Precision precision);

/// Kernel time for a scene's counts. The amount is the iterations executed if it is brute force,
/// and otherwise the pixels.
Trial mandelbrot_trial(BenchmarkContext& bench, Place place, Precision precision, bool brute_force);

std::vector<Benchmark> mandelbrot_benchmarks();

}  // namespace clproof
