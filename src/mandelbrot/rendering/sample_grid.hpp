#pragma once

#include <clproof/buffer.hpp>
#include "mandelbrot/rendering/orbit.hpp"
#include "mandelbrot/rendering/scene.hpp"

#include <complex>
#include <cstdint>
#include <span>
#include <stop_token>
#include <type_traits>
#include <variant>
#include <vector>

namespace clproof::mandelbrot {

/// The number of iterations that the shortest BLA step (a skip) replaces.
inline constexpr std::size_t bla_block = 8;

/// The layout of `bla_step` in deep.cl.
template <class Real>
struct BlaStep {
  Real ax, ay, bx, by;
  std::int32_t a_exponent, b_exponent, limit, unused;
};

/// Where a deep view's samples are, from the reference: (corner + column across + row down)
/// 2^exponent.
template <class Real>
struct Perturbation {
  /// Doubles are read where they are, and floats are a copy.
  std::conditional_t<std::is_same_v<Real, double>, std::span<const OrbitPoint>,
                     std::vector<RoundedPoint<Real>>>
      orbit;
  std::vector<BlaStep<Real>> bla_table;
  std::complex<Real> corner;
  std::complex<Real> across;
  std::complex<Real> down;
  int exponent = 0;
};

/// What the host works out once for all the bands of a scene.
struct SampleGrid {
  std::uint32_t columns = 0;
  std::uint32_t rows = 0;
  std::uint32_t max_iterations = 0;
  std::uint32_t extra_steps = 0;
  /// The steps of c for a pixel to the right and a pixel down; in a deep grid, over 2^exponent.
  cl_float4 pixel_axes{};
  std::variant<AxisTerms<float>, AxisTerms<double>, Perturbation<float>, Perturbation<double>>
      points;
};

/// A deep scene's grid refers to `orbit`, which must be long enough for it. Other scenes need none.
/// Throws Cancelled if stopped.
SampleGrid sample_grid(const ResolvedScene& scene, const ReferenceOrbit* orbit,
                       const std::stop_token& stop = {});

/// A deep grid's tables on one device, for all of its queues. It must not outlive the grid.
struct OrbitBuffers {
  /// Only one device may use a grid `in_place`: OpenCL leaves the result undefined if buffers wrap
  /// the same host memory.
  OrbitBuffers(const Context& context, const SampleGrid& grid, bool in_place);

  Memory orbit;
  Memory bla_table;
};

}  // namespace clproof::mandelbrot
