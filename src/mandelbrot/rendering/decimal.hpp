#pragma once

#include <gmpxx.h>
#include <mpfr.h>

#include <string>
#include <string_view>
#include <utility>

namespace clproof::mandelbrot {

/// The exact value of a decimal such as "-0.75" or "1.00e050". Throws InputError, naming `what`,
/// if it is not one.
mpq_class parse_decimal(std::string_view text, std::string_view what);

/// `value` rounded to `digits` significant digits.
std::string to_decimal(const mpq_class& value, long digits);

/// The nearest double from 1/2 to 1, and the power of two that multiplies it.
std::pair<double, int> split_exponent(const mpq_class& value);

/// `value` in full. Its denominator must divide a power of ten.
std::string exact_decimal(const mpq_class& value);

/// log2 |value|, or minus infinity for 0.
double log2_of(const mpq_class& value);

/// 2^exponent, to double precision.
mpq_class two_to_the(double exponent);

/// An MPFR number that frees itself.
class BigFloat {
 public:
  explicit BigFloat(long bits) { mpfr_init2(&value_, bits); }
  BigFloat(const mpq_class& value, long bits) : BigFloat(bits) {
    mpfr_set_q(&value_, value.get_mpq_t(), MPFR_RNDN);
  }
  BigFloat(const BigFloat&) = delete;
  BigFloat& operator=(const BigFloat&) = delete;
  ~BigFloat() { mpfr_clear(&value_); }

  mpfr_ptr get() { return &value_; }
  mpfr_srcptr get() const { return &value_; }

 private:
  __mpfr_struct value_{};
};

}  // namespace clproof::mandelbrot
