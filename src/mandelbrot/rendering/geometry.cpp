#include "mandelbrot/rendering/geometry.hpp"

#include <algorithm>
#include <limits>
#include <numbers>

namespace clproof::mandelbrot {
namespace {

using Complex = std::complex<double>;

// The unit number at an angle. It is exact at right angles, so that such views stay aligned with
// the axes.
Complex turn(double degrees) {
  int quarters = 0;
  const double rest = std::remquo(degrees, 90.0, &quarters);
  Complex turned = std::polar(1.0, rest * std::numbers::pi / 180);
  for (int done = 0; done < (quarters % 4 + 4) % 4; ++done)
    turned = {-turned.imag(), turned.real()};
  return turned;
}

Complex oriented(Complex offset, const View& view) {
  if (view.flipped) offset = std::conj(offset);
  if (view.stretch != 1) {
    const Complex along = offset * std::conj(turn(view.stretch_angle));
    offset = Complex(along.real() * view.stretch, along.imag() / view.stretch) *
             turn(view.stretch_angle);
  }
  return offset * turn(view.rotation);
}

double nearest_double(const mpq_class& value) {
  return mpfr_get_d(BigFloat(value, 53).get(), MPFR_RNDN);
}

// Appends first + k step for k from 0, over one denominator so that no fraction needs reducing.
template <class Real>
void append_ramp(std::vector<Real>& values, const mpq_class& first, const mpq_class& step,
                 std::uint32_t count) {
  mpq_class value;
  value.get_den() = first.get_den() * step.get_den();
  value.get_num() = first.get_num() * step.get_den();
  const mpz_class increment = step.get_num() * first.get_den();
  BigFloat rounded(std::numeric_limits<Real>::digits);
  for (std::uint32_t index = 0; index < count; ++index) {
    if (index == 0 || increment != 0) mpfr_set_q(rounded.get(), value.get_mpq_t(), MPFR_RNDN);
    values.push_back(static_cast<Real>(mpfr_get_d(rounded.get(), MPFR_RNDN)));
    value.get_num() += increment;
  }
}

}  // namespace

Geometry::Geometry(const View& view, std::uint32_t antialias)
    : centre{parse_decimal(view.x, "the centre's x"), parse_decimal(view.y, "the centre's y")},
      step(parse_decimal(view.size, "the view's size") / (view.width * antialias)),
      columns(view.width * antialias),
      rows(view.height * antialias),
      across(oriented({1, 0}, view)),
      down(oriented({0, -1}, view)),
      middle_column((columns + antialias - 1) / 2.0),
      middle_row((rows + antialias - 1) / 2.0),
      stretch(std::max(view.stretch, 1 / view.stretch)) {}

Complex Geometry::offset(double column, double row) const {
  return (column - middle_column) * across + (row - middle_row) * down;
}

Complex Geometry::position(Complex offset) const {
  const auto cross = [](Complex a, Complex b) { return (std::conj(a) * b).imag(); };
  return {middle_column + cross(offset, down) / cross(across, down),
          middle_row + cross(across, offset) / cross(across, down)};
}

ExactPoint Geometry::point(double column, double row) const {
  const Complex steps = offset(column, row);
  return {centre.x + step * mpq_class(steps.real()), centre.y + step * mpq_class(steps.imag())};
}

Complex Geometry::offset_of(const ExactPoint& point) const {
  return {nearest_double((point.x - centre.x) / step), nearest_double((point.y - centre.y) / step)};
}

double Geometry::log2_spacing() const { return log2_of(step) - std::log2(stretch); }

double Geometry::radius() const {
  return std::max(std::abs(offset(0, 0)), std::abs(offset(0, 2 * middle_row)));
}

template <class Real>
AxisTerms<Real> Geometry::axis_terms() const {
  AxisTerms<Real> result;
  const auto append = [&](std::vector<Real>& values, const mpq_class& base, double slope,
                          double middle, std::uint32_t count) {
    const mpq_class increment = step * mpq_class(slope);
    append_ramp(values, base - increment * mpq_class(middle), increment, count);
  };
  append(result.columns, centre.x, across.real(), middle_column, columns);
  append(result.columns, 0, across.imag(), middle_column, columns);
  append(result.rows, 0, down.real(), middle_row, rows);
  append(result.rows, centre.y, down.imag(), middle_row, rows);
  return result;
}

template AxisTerms<float> Geometry::axis_terms() const;
template AxisTerms<double> Geometry::axis_terms() const;

View recentred(View view, const ExactPoint& centre, const mpq_class& size) {
  constexpr double digits_past_the_size = 9;
  const double zeros = std::max(0.0, -log2_of(size) * std::log10(2.0));
  const auto digits =
      static_cast<long>(zeros + digits_past_the_size + std::abs(std::log10(view.stretch)) + 1);
  view.x = to_decimal(centre.x, digits);
  view.y = to_decimal(centre.y, digits);
  view.size = to_decimal(size, 9);
  return view;
}

}  // namespace clproof::mandelbrot
