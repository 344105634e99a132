#include "driver/builtins/inputs.hpp"

#include "driver/builtins/mpfr_number.hpp"

#include <gmpxx.h>

#include <cmath>

namespace clproof::driver::builtins {
namespace {

// The largest denominator under `limit` among the convergents of a fraction. No smaller number
// makes a multiple of the fraction that is closer to a whole number.
Bits best_multiplier(mpz_class numerator, mpz_class denominator, Bits limit) {
  mpz_class before = 0;
  mpz_class last = 1;
  while (numerator != 0) {
    const mpz_class next = denominator / numerator * last + before;
    if (next >= limit) break;
    before = std::exchange(last, next);
    denominator %= numerator;
    swap(numerator, denominator);
  }
  return last.get_ui();
}

std::vector<Real> find_hard_angles(ScalarType type) {
  constexpr int fraction_digits = 192;
  const FloatFormat format = format_of(type);
  MpfrNumber<1024 + 2 * fraction_digits> turns;
  mpfr_const_pi(turns.get(), MPFR_RNDN);
  mpfr_ui_div(turns.get(), 2, turns.get(), MPFR_RNDN);
  mpz_class digits;
  const long scale = mpfr_get_z_2exp(digits.get_mpz_t(), turns.get());
  const mpz_class one = mpz_class(1) << fraction_digits;

  std::vector<Real> angles;
  for (int unit = 1 - format.digits; unit <= format.max_exponent - format.digits; ++unit) {
    const mpz_class fraction = (digits >> (-scale - unit - fraction_digits)) % one;
    angles.push_back(best_multiplier(fraction, one, Bits{1} << format.digits) * two_to(unit));
  }
  return angles;
}

}  // namespace

const std::vector<Real>& hard_angles(ScalarType type) {
  static const std::array all{find_hard_angles(ScalarType::half),
                              find_hard_angles(ScalarType::float32),
                              find_hard_angles(ScalarType::float64)};
  return all.at(std::countr_zero(size_of(type)) - 1);
}

}  // namespace clproof::driver::builtins
