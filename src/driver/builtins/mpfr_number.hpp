#pragma once

#include "driver/numbers.hpp"

#include <mpfr.h>

#include <cmath>

namespace clproof::driver::builtins {

/// An MPFR number that lives on the stack.
template <int Digits>
class MpfrNumber {
 public:
  MpfrNumber() { mpfr_custom_init_set(&number_, MPFR_ZERO_KIND, 0, Digits, limbs_.data()); }
  /// `value` must fit in a double.
  explicit MpfrNumber(Real value) : MpfrNumber() {
    mpfr_set_d(&number_, static_cast<double>(value), MPFR_RNDN);
  }
  MpfrNumber(const MpfrNumber&) = delete;
  MpfrNumber& operator=(const MpfrNumber&) = delete;

  mpfr_ptr get() { return &number_; }

 private:
  std::array<mp_limb_t, (Digits + GMP_NUMB_BITS - 1) / GMP_NUMB_BITS> limbs_{};
  __mpfr_struct number_{};
};

/// `number` rounded to odd. It must have been rounded toward zero, with MPFR's `ternary` value.
/// An exponent far outside every type's range is clamped, to one that is still outside.
inline Real round_to_odd(mpfr_srcptr number, int ternary) {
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

/// The result of an MPFR function, given its operands.
template <class Function, class... Operand>
Real by_mpfr(Function function, Operand... operands) {
  MpfrNumber<64> result;
  return round_to_odd(result.get(), function(result.get(), operands..., MPFR_RNDZ));
}

}  // namespace clproof::driver::builtins
