#pragma once

#include <clproof/buffer.hpp>
#include "mandelbrot/bla.hpp"
#include "mandelbrot/geometry.hpp"

#include <complex>
#include <cstdint>
#include <span>
#include <stop_token>
#include <variant>
#include <vector>

namespace clproof {

/// Where a deep view's samples are, from the reference: (corner + column across + row down)
/// 2^exponent.
struct Perturbation {
  std::span<const OrbitPoint> orbit;
  std::vector<BlaStep> bla_table;
  std::complex<double> corner;
  std::complex<double> across;
  std::complex<double> down;
  int exponent = 0;
};

/// What the host works out once for all the bands of a resolved scene.
struct SampleGrid {
  std::uint32_t columns = 0;
  std::uint32_t rows = 0;
  std::uint32_t cap = 0;
  std::uint32_t extra_steps = 0;
  std::variant<AxisTerms<float>, AxisTerms<double>, Perturbation> points;
};

/// A deep scene's grid refers to `orbit`, which must be long enough for it. Other scenes need none.
/// Throws Cancelled if stopped.
SampleGrid sample_grid(const Scene& scene, const ReferenceOrbit* orbit,
                       const std::stop_token& stop = {});

/// A deep grid's tables on one device, for all of its queues. It must not outlive the grid.
struct OrbitBuffers {
  /// Only one device may use a grid `in_place`: OpenCL leaves the result undefined if buffers wrap
  /// the same host memory.
  OrbitBuffers(const Context& context, const SampleGrid& grid, bool in_place);

  Buffer<OrbitPoint> orbit;
  Buffer<BlaStep> bla_table;
};

}  // namespace clproof
