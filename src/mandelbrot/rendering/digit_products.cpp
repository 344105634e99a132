#include "mandelbrot/rendering/digit_products.hpp"

#include <array>
#include <cstring>

namespace clproof::mandelbrot {
namespace {

using Doubles2 = double __attribute__((vector_size(16)));
using Doubles4 = double __attribute__((vector_size(32)));
using Doubles8 = double __attribute__((vector_size(64)));

// The weight of the pair of digits (i, j) is at j - i + digit_block. Each pair is taken once, as i
// <= j.
constexpr auto pair_weights = [] {
  std::array<double, 3 * digit_block> weights{};
  for (std::size_t at = digit_block; at < weights.size(); ++at)
    weights.at(at) = at == digit_block ? 0.5 : 1;
  return weights;
}();

// Works out two vectors of places at a time, which gives the multipliers eight independent sums.
template <class Vector>
[[gnu::always_inline]] inline void multiply_places(const DigitProducts& p, std::size_t first) {
  constexpr std::size_t lanes = sizeof(Vector) / sizeof(double);
  struct Sums {
    Vector xx, yy, xy, yx;
  };
  std::array<Sums, 2> sums{};
  const auto add_pairs = [&](std::size_t i, bool weighted) __attribute__((always_inline)) {
#pragma GCC unroll 2
    for (std::size_t half = 0; half < 2; ++half) {
      const std::size_t place = first + half * lanes;
      Vector x;
      Vector y;
      std::memcpy(&x, p.x + place - i, sizeof x);
      std::memcpy(&y, p.y + place - i, sizeof y);
#if defined(__x86_64__) && !defined(__clang__)
      asm("" : "+v"(x), "+v"(y));  // Otherwise GCC loads each twice, which is the bottleneck.
#endif
      if (weighted) {
        Vector weights;
        std::memcpy(&weights, &pair_weights[place + digit_block - 2 * i], sizeof weights);
        x *= weights;
        y *= weights;
      }
      sums[half].xx += p.x[i] * x;
      sums[half].yy += p.y[i] * y;
      sums[half].xy += p.x[i] * y;
      sums[half].yx += p.y[i] * x;
    }
  };
  for (std::size_t i = 0; i < first / 2; ++i) add_pairs(i, false);
  for (std::size_t i = first / 2; i < first / 2 + lanes; ++i) add_pairs(i, true);
#pragma GCC unroll 2
  for (std::size_t half = 0; half < 2; ++half) {
    const Vector xx = 2 * sums[half].xx;
    const Vector yy = 2 * sums[half].yy;
    const Vector twice_xy = 2 * (sums[half].xy + sums[half].yx);
    std::memcpy(p.xx + first + half * lanes, &xx, sizeof xx);
    std::memcpy(p.yy + first + half * lanes, &yy, sizeof yy);
    std::memcpy(p.twice_xy + first + half * lanes, &twice_xy, sizeof twice_xy);
  }
}

template <class Vector>
[[gnu::always_inline]] inline void multiply_with(DigitProducts products, std::size_t places,
                                                 std::size_t first, std::size_t stride) {
  for (std::size_t block = first * digit_block; block < places; block += stride * digit_block) {
    for (std::size_t at = 0; at < digit_block; at += 2 * sizeof(Vector) / sizeof(double))
      multiply_places<Vector>(products, block + at);
  }
}

template <class Vector>
[[gnu::always_inline]] inline void carry_with(const double* columns, double* digits,
                                              std::size_t places, double radix) {
  // Adding this rounds to a multiple of the radix.
  const double rounder = 0x1.8p52 * radix;
  const double inverse = 1 / radix;
  for (std::size_t place = 0; place < places; place += sizeof(Vector) / sizeof(double)) {
    Vector own;
    Vector next;
    std::memcpy(&own, columns + place, sizeof own);
    std::memcpy(&next, columns + place + 1, sizeof next);
    own = (own - ((own + rounder) - rounder)) + ((next + rounder) - rounder) * inverse;
    std::memcpy(digits + place, &own, sizeof own);
  }
}

// The loader picks the widest version that the CPU has. Clang takes the others for unused.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-function"
// NOLINTBEGIN(bugprone-macro-parentheses): an attribute takes none
#define CLPROOF_DIGIT_FUNCTIONS(TARGET, Vector)                                       \
  TARGET void multiply_on_cpu(const DigitProducts& products, std::size_t places,      \
                              std::size_t first, std::size_t stride) {                \
    multiply_with<Vector>(products, places, first, stride);                           \
  }                                                                                   \
  TARGET void carry_on_cpu(const double* columns, double* digits, std::size_t places, \
                           double radix) {                                            \
    carry_with<Vector>(columns, digits, places, radix);                               \
  }
// NOLINTEND(bugprone-macro-parentheses)

#ifdef __x86_64__
CLPROOF_DIGIT_FUNCTIONS([[gnu::target("avx512f")]], Doubles8)
CLPROOF_DIGIT_FUNCTIONS([[gnu::target("fma")]], Doubles4)
CLPROOF_DIGIT_FUNCTIONS([[gnu::target("default")]], Doubles2)
#else
CLPROOF_DIGIT_FUNCTIONS(, Doubles2)
#endif
#pragma GCC diagnostic pop

}  // namespace

void multiply_digits(const DigitProducts& products, std::size_t places, std::size_t first,
                     std::size_t stride) {
  multiply_on_cpu(products, places, first, stride);
}

void carry_digits(const double* columns, double* digits, std::size_t places, double radix) {
  carry_on_cpu(columns, digits, places, radix);
}

}  // namespace clproof::mandelbrot
