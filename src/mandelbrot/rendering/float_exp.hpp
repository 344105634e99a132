#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace clproof::mandelbrot {

/// (x + i y) 2^exponent, with the larger part from 1 to 2: the host's twin of float_exp.cl.
struct ComplexFloatExp {
  /// Zero's exponent. Sums of four still fit in 32 bits.
  static constexpr int lowest_exponent = -(1 << 28);

  ComplexFloatExp() = default;
  ComplexFloatExp(double real, double imaginary, int scale) {
    const double size = std::max(std::abs(real), std::abs(imaginary));
    if (size == 0) return;
    const int shift = static_cast<int>(std::bit_cast<std::uint64_t>(size) >> 52U) - 1023;
    x = real * power_of_two(-shift);
    y = imaginary * power_of_two(-shift);
    exponent = std::clamp(scale + shift, lowest_exponent, -lowest_exponent);
  }

  /// Gives 0 below the range of normal doubles.
  static double power_of_two(int power) {
    return std::bit_cast<double>(static_cast<std::uint64_t>(std::max(power + 1023, 0)) << 52U);
  }

  ComplexFloatExp size() const { return {std::sqrt(x * x + y * y), 0, exponent}; }
  ComplexFloatExp operator-() const { return {-x, -y, exponent}; }

  friend ComplexFloatExp operator*(const ComplexFloatExp& a, const ComplexFloatExp& b) {
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x, a.exponent + b.exponent};
  }

  friend ComplexFloatExp operator+(const ComplexFloatExp& a, const ComplexFloatExp& b) {
    const int common = std::max(a.exponent, b.exponent);
    const double a_scale = power_of_two(a.exponent - common);
    const double b_scale = power_of_two(b.exponent - common);
    return {a.x * a_scale + b.x * b_scale, a.y * a_scale + b.y * b_scale, common};
  }

  friend ComplexFloatExp operator/(const ComplexFloatExp& a, const ComplexFloatExp& b) {
    const double norm = b.x * b.x + b.y * b.y;
    return a * ComplexFloatExp(b.x / norm, -b.y / norm, -b.exponent);
  }

  /// Compares the real parts.
  friend bool operator<(const ComplexFloatExp& a, const ComplexFloatExp& b) {
    return (a + -b).x < 0;
  }

  double x = 0;
  double y = 0;
  int exponent = lowest_exponent;
};

/// Rounds one part of a mantissa for a device. A negligible float becomes 0, not a slow subnormal.
template <class Real>
Real mantissa_as(double part) {
  return sizeof(Real) == sizeof(float) && std::abs(part) < 0x1p-60 ? 0 : static_cast<Real>(part);
}

}  // namespace clproof::mandelbrot
