#pragma once

#include <clproof/mandelbrot.hpp>
#include "mandelbrot/rendering/decimal.hpp"

#include <complex>
#include <cstdint>
#include <vector>

namespace clproof::mandelbrot {

struct ExactPoint {
  mpq_class x;
  mpq_class y;
};

/// Each column's and each row's term of c: all the x parts, then all the y parts.
template <class Real>
struct AxisTerms {
  std::vector<Real> columns;
  std::vector<Real> rows;
};

/// Where a view's samples are. With antialias N a pixel is N x N samples, centred on its point.
struct Geometry {
  explicit Geometry(const View& view, std::uint32_t antialias = 1);

  /// A sample's offset from the centre, in units of `step`. Fractions are between samples.
  std::complex<double> offset(double column, double row) const;
  /// The inverse of `offset`: column and row as the real and imaginary parts.
  std::complex<double> position(std::complex<double> offset) const;
  ExactPoint point(double column, double row) const;
  /// A point's offset from the centre, in steps. It is infinite if a double cannot hold that.
  std::complex<double> offset_of(const ExactPoint& point) const;

  /// log2 of the least distance between samples.
  double log2_spacing() const;
  /// The greatest distance from the centre to a sample, in steps.
  double radius() const;

  /// Each term is rounded once from its exact value. The centre is in the columns' x and the rows'
  /// y, so unless the view is rotated or skewed, the other two parts are 0.
  template <class Real>
  AxisTerms<Real> axis_terms() const;

  ExactPoint centre;
  /// The distance between samples, before any stretch.
  mpq_class step;
  std::uint32_t columns;
  std::uint32_t rows;
  /// One sample to the right and one down, in steps.
  std::complex<double> across;
  std::complex<double> down;
  /// The column and row of the centre.
  double middle_column;
  double middle_row;
  double stretch;
};

/// `view` with a new centre and size, as decimals just long enough for its pixels.
View recentred(View view, const ExactPoint& centre, const mpq_class& size);

}  // namespace clproof::mandelbrot
