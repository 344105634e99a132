#pragma once

#include "driver/builtins/form.hpp"
#include "driver/builtins/mpfr_number.hpp"

// The references of math_rows.cpp, and of the operators.

namespace clproof::driver::builtins::reference {

using Answers = Form::Answers;
using Number = MpfrNumber<64>;

/// An MPFR function of the first `Count` operands.
template <auto Function, std::size_t Count>
Real of_floats(const Operands& operands) {
  return [&]<std::size_t... Place>(std::index_sequence<Place...> /*places*/) {
    return by_mpfr(Function, Number(operands[Place].real()).get()...);
  }
  (std::make_index_sequence<Count>());
}

/// Within the row's bound.
template <auto Function, std::size_t Count = 1>
Answers near(const Operands& operands, const Rules& /*rules*/) {
  return {Answer::within_ulps(of_floats<Function, Count>(operands), 0)};
}

/// The type holds the result.
template <auto Function, std::size_t Count = 1>
Answers exact(const Operands& operands, const Rules& /*rules*/) {
  return {Answer::exactly(of_floats<Function, Count>(operands))};
}

/// Correctly rounded, in the way of the device's arithmetic.
template <auto Function, std::size_t Count>
Answers rounded(const Operands& operands, const Rules& rules) {
  return {Answer::rounded(of_floats<Function, Count>(operands), rules.rounding(operands[0].type))};
}

Answers copysign(const Operands& operands, const Rules& rules);
Answers fmax(const Operands& operands, const Rules& rules);
Answers fmin(const Operands& operands, const Rules& rules);
Answers fract(const Operands& operands, const Rules& rules);
Answers frexp(const Operands& operands, const Rules& rules);
Answers ilogb(const Operands& operands, const Rules& rules);
Answers ldexp(const Operands& operands, const Rules& rules);
Answers lgamma(const Operands& operands, const Rules& rules);
Answers logb(const Operands& operands, const Rules& rules);
Answers mad(const Operands& operands, const Rules& rules);
Answers maxmag(const Operands& operands, const Rules& rules);
Answers minmag(const Operands& operands, const Rules& rules);
Answers modf(const Operands& operands, const Rules& rules);
Answers nan(const Operands& operands, const Rules& rules);
Answers nextafter(const Operands& operands, const Rules& rules);
Answers pown(const Operands& operands, const Rules& rules);
Answers powr(const Operands& operands, const Rules& rules);
Answers recip(const Operands& operands, const Rules& rules);
Answers remquo(const Operands& operands, const Rules& rules);
Answers rootn(const Operands& operands, const Rules& rules);
Answers rsqrt(const Operands& operands, const Rules& rules);
Answers sincos(const Operands& operands, const Rules& rules);

}  // namespace clproof::driver::builtins::reference
