#pragma once

#include "mandelbrot/decimal.hpp"
#include "mandelbrot/geometry.hpp"

namespace clproof {

/// z <- z^2 + c in MPFR, from z = c.
class BigOrbit {
 public:
  BigOrbit(const ExactPoint& c, long bits)
      : cx_(c.x, bits),
        cy_(c.y, bits),
        x_(c.x, bits),
        y_(c.y, bits),
        xx_(bits),
        yy_(bits),
        norm_(bits) {
    square();
  }

  void step() {
    // 2 x y = (x + y)^2 - |z|^2 would be quicker, but would not keep a real orbit real.
    mpfr_mul(y_.get(), x_.get(), y_.get(), MPFR_RNDN);
    mpfr_mul_2ui(y_.get(), y_.get(), 1, MPFR_RNDN);
    mpfr_add(y_.get(), y_.get(), cy_.get(), MPFR_RNDN);
    mpfr_sub(x_.get(), xx_.get(), yy_.get(), MPFR_RNDN);
    mpfr_add(x_.get(), x_.get(), cx_.get(), MPFR_RNDN);
    square();
  }

  mpfr_srcptr x() const { return x_.get(); }
  mpfr_srcptr y() const { return y_.get(); }

  /// |z|^2 - 4.
  mpfr_srcptr excess() {
    mpfr_add(norm_.get(), xx_.get(), yy_.get(), MPFR_RNDN);
    mpfr_sub_ui(norm_.get(), norm_.get(), 4, MPFR_RNDN);
    return norm_.get();
  }

 private:
  void square() {
    mpfr_sqr(xx_.get(), x_.get(), MPFR_RNDN);
    mpfr_sqr(yy_.get(), y_.get(), MPFR_RNDN);
  }

  BigFloat cx_, cy_, x_, y_, xx_, yy_, norm_;
};

}  // namespace clproof
