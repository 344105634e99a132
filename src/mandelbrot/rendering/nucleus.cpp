#include "mandelbrot/rendering/nucleus.hpp"

#include <clproof/error.hpp>

#include <algorithm>
#include <cmath>

namespace clproof::mandelbrot {
namespace {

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

}  // namespace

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

}  // namespace clproof::mandelbrot
