#include "driver/builtins/mpfr_number.hpp"

#include <algorithm>
#include <cmath>

namespace clproof::driver::builtins {

Real round_to_odd(mpfr_srcptr number, int ternary) {
  constexpr long farthest = 4000;
  const Real sign = mpfr_signbit(number) != 0 ? -1 : 1;
  if (mpfr_nan_p(number) != 0) return not_a_number;
  if (mpfr_inf_p(number) != 0) return sign * infinity;
  if (mpfr_zero_p(number) != 0) return sign * (ternary == 0 ? 0 : two_to(-farthest));

  MpfrNumber<64> top;
  const bool inexact = mpfr_abs(top.get(), number, MPFR_RNDZ) != 0 || ternary != 0;
  const long exponent = std::clamp(mpfr_get_exp(number), -farthest, farthest);
  mpfr_set_exp(top.get(), 64);
  const Bits mantissa = mpfr_get_ui(top.get(), MPFR_RNDZ) | (inexact ? 1U : 0U);
  return std::scalbn(sign * mantissa, static_cast<int>(exponent) - 64);
}

}  // namespace clproof::driver::builtins
