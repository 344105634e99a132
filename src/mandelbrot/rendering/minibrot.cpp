#include <clproof/mandelbrot.hpp>

#include <clproof/error.hpp>
#include "mandelbrot/rendering/orbit.hpp"
#include "mandelbrot/rendering/scene.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <queue>

// docs/mandelbrot/deep-zoom.md gives the method. All but the last refinement is perturbation on the
// host, with offsets from the view's centre.

namespace clproof::mandelbrot {
namespace {

using Number = ComplexFloatExp;

// This limit is for all cells together. Near a cusp, thousands of cells go on for ever.
constexpr std::uint64_t max_search_steps = 150'000'000;
constexpr std::uint32_t longest_period = 10'000'000;
// A cell of 1/256 of the view splits no more, and only shrinks about its centre.
constexpr int max_splits = 8;
constexpr int max_halvings = 24;
// The set reaches 2 from its nucleus.
constexpr double frame_in_sizes = 4.5;

Number number_of(std::complex<double> value) { return {value.real(), value.imag(), 0}; }

std::complex<double> complex_of(const Number& number) {
  const int exponent = std::clamp(number.exponent, -900, 900);
  return {std::ldexp(number.x, exponent), std::ldexp(number.y, exponent)};
}

Number twice(const Number& number) { return {number.x, number.y, number.exponent + 1}; }

// One point's orbit, `steps` from z = 0, as its difference `delta` from the reference orbit.
struct PerturbedPoint {
  Number dc;
  Number delta;
  Number z;
  Number derivative;
  std::size_t orbit_index = 0;
  std::uint32_t steps = 0;
};

// A square of the view. Every z of it is within |derivative| radius + excess of its centre's.
struct SearchCell {
  /// The middle, as a column and a row.
  std::complex<double> middle;
  std::complex<double> half_sides;
  int halvings = 0;
  /// Its parent has no nucleus of a lower period.
  std::uint32_t first_period = 1;
  PerturbedPoint centre;
  Number excess;
  Number growth{1, 0, 0};
  bool may_hold_nucleus = false;

  // The queue gives the lowest period first, and among those a cell that is ready.
  bool operator<(const SearchCell& other) const {
    const auto rank = [](const SearchCell& cell) {
      return std::tuple(std::max(cell.centre.steps, cell.first_period), !cell.may_hold_nucleus,
                        -cell.halvings);
    };
    return rank(other) < rank(*this);
  }
};

struct Component {
  Number dc;
  std::uint32_t period = 0;
  /// The copy is about nucleus + size x the whole set.
  Number size;
};

class MinibrotSearch {
 public:
  MinibrotSearch(const View& view, const Control& control)
      : geometry_(view), orbit_(geometry_), control_(control) {
    const auto [mantissa, exponent] = split_exponent(geometry_.step);
    step_ = {mantissa, 0, exponent};
  }

  std::optional<Component> lowest() {
    const std::complex<double> middle(geometry_.middle_column, geometry_.middle_row);
    std::priority_queue<SearchCell> cells;
    cells.push(cell_at(middle, middle, 0, 1));
    while (!cells.empty()) {
      SearchCell cell = cells.top();
      if (total_steps_ > max_search_steps || cell.centre.steps > longest_period) {
        throw InputError(fmt::format(
            "the search for a minibrot gave up at period {}; try another view", cell.centre.steps));
      }
      cells.pop();
      if (!cell.may_hold_nucleus) {
        if (advance(cell)) cells.push(cell);
        continue;
      }
      // Where the square terms rule, Newton's method would go anywhere.
      if (cell.excess < cell.centre.derivative.size() * radius_of(cell)) {
        if (const auto found = minibrot_from(cell)) return found;
      }
      if (cell.halvings >= max_splits) {
        if (cell.halvings < max_halvings)
          cells.push(
              cell_at(cell.middle, cell.half_sides / 4.0, cell.halvings + 2, cell.centre.steps));
        continue;
      }
      const std::complex<double> half = cell.half_sides / 2.0;
      for (const std::complex<double> corner : {half, -half, std::conj(half), -std::conj(half)})
        cells.push(cell_at(cell.middle + corner, half, cell.halvings + 1, cell.centre.steps));
    }
    return std::nullopt;
  }

  ExactPoint point_at(const Number& dc) const {
    const mpq_class scale = two_to_the(dc.x == 0 && dc.y == 0 ? 0 : dc.exponent);
    return {geometry_.centre.x + scale * mpq_class(dc.x),
            geometry_.centre.y + scale * mpq_class(dc.y)};
  }

  double log2_radius() const { return log2_of(geometry_.step) + std::log2(geometry_.radius()); }

 private:
  SearchCell cell_at(std::complex<double> middle, std::complex<double> half_sides, int halvings,
                     std::uint32_t first_period) const {
    return {middle,
            half_sides,
            halvings,
            first_period,
            {.dc = step_ * number_of(geometry_.offset(middle.real(), middle.imag()))}};
  }

  Number radius_of(const SearchCell& cell) const {
    const std::complex<double> across = cell.half_sides.real() * geometry_.across;
    const std::complex<double> down = cell.half_sides.imag() * geometry_.down;
    return step_ * number_of(std::max(std::abs(across + down), std::abs(across - down)));
  }

  void step(PerturbedPoint& point) {
    if (++total_steps_ % 4096 == 0) {
      if (control_.stop.stop_requested()) throw Cancelled();
      if (control_.progress)
        control_.progress(std::min(total_steps_, max_search_steps), max_search_steps);
    }
    if (point.steps >= orbit_steps_) {
      orbit_steps_ = std::max(2 * orbit_steps_, 1024U);
      orbit_.extend(geometry_, orbit_steps_, {control_.stop});
    }
    const std::span<const OrbitPoint> points = orbit_.points();
    const auto reference = [&] {
      return Number(points[point.orbit_index].x, points[point.orbit_index].y,
                    points[point.orbit_index].exponent);
    };
    if (point.orbit_index + 1 == points.size() || point.z.exponent < point.delta.exponent) {
      point.delta = point.z;
      point.orbit_index = 0;
    }
    point.derivative = twice(point.z) * point.derivative + Number(1, 0, 0);
    point.delta = (twice(reference()) + point.delta) * point.delta + point.dc;
    ++point.orbit_index;
    ++point.steps;
    point.z = reference() + point.delta;
  }

  // Iterates for a while, or until the cell's z may be 0. Gives false if it never will be.
  bool advance(SearchCell& cell) {
    // As in deep.cl: so little growth means an attracting cycle.
    constexpr int attracted = -80;
    const Number radius = radius_of(cell);
    PerturbedPoint& centre = cell.centre;
    Number size = centre.z.size();
    Number spread = centre.derivative.size() * radius + cell.excess;
    const std::uint32_t end = std::max(centre.steps + centre.steps / 4, cell.first_period) + 16;
    while (centre.steps < end) {
      if (centre.steps > 0) cell.growth = twice(size) * cell.growth;
      cell.excess = twice(size) * cell.excess + spread * spread;
      step(centre);
      size = centre.z.size();
      spread = centre.derivative.size() * radius + cell.excess;
      cell.may_hold_nucleus = centre.steps >= cell.first_period && !(spread < size);
      if (cell.may_hold_nucleus) return true;
      if (Number(2, 0, 0) + spread < size || cell.growth.exponent < attracted) return false;
    }
    return true;
  }

  // Newton's method from a cell's centre, as far as doubles go.
  std::optional<Component> minibrot_from(const SearchCell& cell) {
    constexpr int max_steps = 24;
    const std::uint32_t period = cell.centre.steps;
    const Number radius = radius_of(cell);
    PerturbedPoint point = cell.centre;
    for (int attempt = 0; attempt < max_steps && point.derivative.size().x > 0; ++attempt) {
      const Number correction = point.z / point.derivative;
      point = {.dc = point.dc + -correction};
      if (twice(twice(radius)) < (point.dc + -cell.centre.dc).size()) break;
      if (correction.exponent < radius.exponent - 28) return minibrot_at(point.dc, period, radius);
      while (point.steps < period && point.z.exponent < 4) step(point);
      if (point.steps < period) break;
    }
    return std::nullopt;
  }

  // Gives nothing if the nucleus is out of the view, has a lower period, or is a bulb's.
  std::optional<Component> minibrot_at(const Number& dc, std::uint32_t period,
                                       const Number& radius) {
    const std::complex<double> position = geometry_.position(complex_of(dc / step_));
    if (!(position.real() >= 0 && position.real() <= geometry_.columns && position.imag() >= 0 &&
          position.imag() <= geometry_.rows)) {
      return std::nullopt;
    }
    // The derivatives of the cycle's map, by z from z = c and by c. The shape that they give is
    // near 0 for a cardioid and near 1 for a disc.
    Number by_z(1, 0, 0);
    Number by_cc;
    Number by_cz;
    PerturbedPoint point{.dc = dc};
    for (step(point); point.steps < period; step(point)) {
      const Number near_root = point.derivative * radius * Number(1, 0, -20);
      if (!(near_root.size() < point.z.size())) return std::nullopt;
      by_cc = twice(point.z * by_cc + point.derivative * point.derivative);
      by_cz = twice(point.z * by_cz + point.derivative * by_z);
      by_z = twice(point.z) * by_z;
    }
    const Number size = Number(1, 0, 0) / (point.derivative * by_z);
    const std::complex<double> shape =
        complex_of(-size * (by_cc / twice(point.derivative) + by_cz / by_z));
    if (!(std::abs(shape) < std::abs(shape - 1.0))) return std::nullopt;
    return Component{dc, period, size};
  }

  Geometry geometry_;
  ReferenceOrbit orbit_;
  const Control& control_;
  Number step_;
  /// The number of steps for which the orbit is long enough.
  std::uint32_t orbit_steps_ = 0;
  std::uint64_t total_steps_ = 0;
};

constexpr int max_newton_steps = 40;
constexpr double spare_newton_bits = 64;

mpq_class rational_of(const BigFloat& value) {
  mpq_class result;
  mpfr_get_q(result.get_mpq_t(), value.get());
  return result;
}

// z / (dz/dc) after `period` steps. The derivative needs only the bits that this step can gain.
ExactPoint newton_correction(const ExactPoint& c, std::uint32_t period, long bits,
                             long derivative_bits, const Control& control) {
  const BigFloat cx(c.x, bits);
  const BigFloat cy(c.y, bits);
  BigFloat x(c.x, bits);
  BigFloat y(c.y, bits);
  BigFloat sum(bits);
  BigFloat difference(bits);
  BigFloat dx(1, derivative_bits);
  BigFloat dy(0, derivative_bits);
  BigFloat twice_x(derivative_bits);
  BigFloat twice_y(derivative_bits);
  BigFloat spare(derivative_bits);
  for (std::uint32_t step = 1; step < period; ++step) {
    if (step % 256 == 0) {
      if (control.stop.stop_requested()) throw Cancelled();
      if (control.progress) control.progress(step, period);
    }
    mpfr_mul_2ui(twice_x.get(), x.get(), 1, MPFR_RNDN);
    mpfr_mul_2ui(twice_y.get(), y.get(), 1, MPFR_RNDN);
    mpfr_fmms(spare.get(), twice_x.get(), dx.get(), twice_y.get(), dy.get(), MPFR_RNDN);
    mpfr_fmma(dy.get(), twice_x.get(), dy.get(), twice_y.get(), dx.get(), MPFR_RNDN);
    mpfr_add_ui(dx.get(), spare.get(), 1, MPFR_RNDN);
    mpfr_add(sum.get(), x.get(), y.get(), MPFR_RNDN);
    mpfr_sub(difference.get(), x.get(), y.get(), MPFR_RNDN);
    mpfr_mul(y.get(), x.get(), y.get(), MPFR_RNDN);
    mpfr_mul_2ui(y.get(), y.get(), 1, MPFR_RNDN);
    mpfr_add(y.get(), y.get(), cy.get(), MPFR_RNDN);
    mpfr_mul(x.get(), sum.get(), difference.get(), MPFR_RNDN);
    mpfr_add(x.get(), x.get(), cx.get(), MPFR_RNDN);
    // An orbit that has left would soon be too large to write down.
    if (mpfr_cmpabs_ui(x.get(), 16) > 0) return {16, 0};
  }
  mpfr_fmma(spare.get(), dx.get(), dx.get(), dy.get(), dy.get(), MPFR_RNDN);
  mpfr_fmma(twice_x.get(), x.get(), dx.get(), y.get(), dy.get(), MPFR_RNDN);
  mpfr_fmms(twice_y.get(), y.get(), dx.get(), x.get(), dy.get(), MPFR_RNDN);
  for (BigFloat* part : {&twice_x, &twice_y})
    mpfr_div(part->get(), part->get(), spare.get(), MPFR_RNDN);
  return {rational_of(twice_x), rational_of(twice_y)};
}

// The c near `guess` whose orbit returns to 0 after `period` steps, by Newton's method in MPFR.
// The guess is within about 2^log2_error of it, and the result within 2^log2_wanted. Gives nothing
// if it does not converge. Throws Cancelled if stopped.
std::optional<ExactPoint> refine_nucleus(const ExactPoint& guess, std::uint32_t period,
                                         double log2_error, double log2_wanted,
                                         const Control& control) {
  ExactPoint c = guess;
  // Each step doubles the bits gained so far, so the early ones need few.
  double log2_left = log2_error;
  for (int step = 0; step < max_newton_steps; ++step) {
    const double gain = log2_error - log2_left + spare_newton_bits;
    const double log2_aim = std::max(log2_left - gain, log2_wanted);
    const auto bits = [](double needed) {
      return std::lround(std::max(needed, 0.0) + spare_newton_bits);
    };
    const ExactPoint correction =
        newton_correction(c, period, bits(-log2_aim), bits(log2_left - log2_aim), control);
    const double log2_moved = std::max(log2_of(correction.x), log2_of(correction.y));
    if (log2_moved > log2_error + spare_newton_bits / 4) break;
    c = {c.x - correction.x, c.y - correction.y};
    if (log2_moved < log2_wanted && log2_aim <= log2_wanted) return c;
    log2_left = std::clamp(2 * log2_moved - log2_error, log2_aim, log2_error);
  }
  return std::nullopt;
}

std::optional<Minibrot> framed_minibrot(const View& view, const Control& control) {
  validate({.view = view});
  MinibrotSearch search(view, control);
  const std::optional<Component> found = search.lowest();
  if (!found) return std::nullopt;

  const Geometry geometry(view);
  const auto side = std::min(view.width, view.height);
  const double log2_size = std::log2(found->size.size().x) + found->size.size().exponent;
  const mpq_class width =
      two_to_the(log2_size) * mpq_class(frame_in_sizes * geometry.stretch * view.width / side);
  if (width < parse_decimal(min_view_size, "")) {
    throw InputError(
        fmt::format("the minibrot of period {} needs a view {} wide, and the limit is {}",
                    found->period, to_decimal(width, 2), min_view_size));
  }
  const double log2_wanted = log2_size - 40;
  auto nucleus = refine_nucleus(search.point_at(found->dc), found->period,
                                search.log2_radius() - 24, log2_wanted, control);
  if (!nucleus) return std::nullopt;
  // What is left of a part that should be 0, as on the real axis, is only error.
  for (mpq_class* part : {&nucleus->x, &nucleus->y}) {
    if (log2_of(*part) < log2_wanted) *part = 0;
  }
  return Minibrot{recentred(view, *nucleus, parse_decimal(to_decimal(width, 4), "")),
                  found->period};
}

}  // namespace
}  // namespace clproof::mandelbrot

std::optional<clproof::Minibrot> clproof::find_minibrot(const View& view, const Control& control) {
  return mandelbrot::framed_minibrot(view, control);
}
