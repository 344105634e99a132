#pragma once

#include "harness/catalogue.hpp"
#include "mandelbrot/rendering/scene.hpp"

namespace clproof::mandelbrot {

Catalogue catalogue();
std::unique_ptr<Suite> make_suite();

/// A view that is all interior; the whole set; and a view of the boundary, where neighbours differ
/// most.
enum class BenchmarkView { inside, home, seahorse };

/// A scene of that view, at the size that suits the device.
ResolvedScene benchmark_scene(const BenchmarkContext& bench, BenchmarkView view,
                              Precision precision);

}  // namespace clproof::mandelbrot
