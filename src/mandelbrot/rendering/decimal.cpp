#include "mandelbrot/rendering/decimal.hpp"

#include <clproof/error.hpp>
#include "core/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>

namespace clproof::mandelbrot {

mpq_class parse_decimal(std::string_view text, std::string_view what) {
  constexpr long max_exponent = 100'000;
  constexpr std::size_t max_digits = 200'000;
  const auto refuse = [&](std::string_view cause) {
    return InputError(fmt::format("{} {} {}", what, quote(text), cause));
  };
  std::string_view rest = trim(text);
  const bool negative = rest.starts_with('-');
  if (negative || rest.starts_with('+')) rest.remove_prefix(1);
  const std::size_t e = rest.find_first_of("eE");
  const auto written = e == std::string::npos ? 0 : parse_number<long>(rest.substr(e + 1));
  std::string digits(rest.substr(0, e));
  long decimals = 0;
  if (const std::size_t point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    decimals = static_cast<long>(digits.size() - point);
  }
  if (!written || digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos) {
    throw refuse("is not a decimal number such as -0.75 or 1e-30");
  }
  if (*written < -max_exponent || *written > max_exponent || digits.size() > max_digits) {
    throw refuse(fmt::format("passes the limits of {} digits and exponents to {}", max_digits,
                             max_exponent));
  }

  const long exponent = *written - decimals;
  mpz_class power;
  mpz_ui_pow_ui(power.get_mpz_t(), 10, std::abs(exponent));
  mpq_class value(mpz_class(digits, 10));
  if (exponent < 0) value /= power;
  if (exponent > 0) value *= power;
  return negative ? mpq_class(-value) : value;
}

std::string to_decimal(const mpq_class& value, long digits) {
  const BigFloat rounded(value, 4 * digits + 16);
  char* text = nullptr;
  mpfr_asprintf(&text, "%.*Rg", static_cast<int>(digits), rounded.get());
  return std::unique_ptr<char, void (*)(char*)>(text, mpfr_free_str).get();
}

std::string exact_decimal(const mpq_class& value) {
  mpz_class rest;
  const auto times_divided = [&](int factor) {
    return mpz_remove(rest.get_mpz_t(), value.get_den_mpz_t(), mpz_class(factor).get_mpz_t());
  };
  const auto places = static_cast<double>(std::max(times_divided(2), times_divided(5)));
  const double digits = places + std::max(log2_of(value) * std::log10(2.0), -places);
  return to_decimal(value, static_cast<long>(digits) + 2);
}

std::pair<double, int> split_exponent(const mpq_class& value) {
  long exponent = 0;
  const double mantissa = mpfr_get_d_2exp(&exponent, BigFloat(value, 53).get(), MPFR_RNDN);
  return {mantissa, static_cast<int>(exponent)};
}

double log2_of(const mpq_class& value) {
  const auto [mantissa, exponent] = split_exponent(value);
  return std::log2(std::abs(mantissa)) + exponent;
}

mpq_class two_to_the(double exponent) {
  const double whole = std::floor(exponent);
  const mpq_class rest(std::exp2(exponent - whole));
  const auto shift = static_cast<unsigned long>(std::abs(whole));
  return whole < 0 ? mpq_class(rest >> shift) : mpq_class(rest << shift);
}

}  // namespace clproof::mandelbrot
