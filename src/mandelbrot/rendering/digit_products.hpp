#pragma once

#include <cstddef>

namespace clproof::mandelbrot {

/// Places are worked out in blocks of this many.
inline constexpr std::size_t digit_block = 16;

/// Numbers x and y as digits, the most significant first, and the columns of their products before
/// any carrying. `digit_block` zeros must come before the digits.
struct DigitProducts {
  const double* x;
  const double* y;
  double* xx;
  double* yy;
  double* twice_xy;
};

/// Works out every `stride`th block of places from block `first`, below `places`. The results are
/// exact, and so the same on every CPU, while no sum passes 2^53.
void multiply_digits(const DigitProducts& products, std::size_t places, std::size_t first = 0,
                     std::size_t stride = 1);

/// Carries once from each place to the one before, leaving at most half of `radix` behind.
/// `columns` has one more place, which must be 0.
void carry_digits(const double* columns, double* digits, std::size_t places, double radix);

}  // namespace clproof::mandelbrot
