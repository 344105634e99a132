#pragma once

#include "mandelbrot/rendering/orbit.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <stop_token>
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

/// Bivariate linear approximations along an orbit, level after level, for samples whose c is within
/// `max_dc` of the orbit's. Throws Cancelled if stopped.
template <class Real>
std::vector<BlaStep<Real>> build_bla_table(std::span<const OrbitPoint> orbit,
                                           const ComplexFloatExp& max_dc,
                                           const std::stop_token& stop);

}  // namespace clproof::mandelbrot
