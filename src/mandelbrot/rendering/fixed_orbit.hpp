#pragma once

#include "core/runtime/spinning_team.hpp"
#include "mandelbrot/rendering/digit_products.hpp"
#include "mandelbrot/rendering/float_exp.hpp"
#include "mandelbrot/rendering/geometry.hpp"

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace clproof::mandelbrot {

/// z <- z^2 + c in fixed point, from z = c. A number is a row of signed digits held in doubles, so
/// that a CPU's vector units can multiply them, and places below the last are never worked out.
/// Each step adds an error under 2^-bits. It may step only while |x| and |y| are under 4.
class FixedOrbit {
 public:
  FixedOrbit(const ExactPoint& c, long bits);
  FixedOrbit(const FixedOrbit&) = delete;
  FixedOrbit& operator=(const FixedOrbit&) = delete;
  ~FixedOrbit() = default;

  /// The most bits that cost no more than `bits` do.
  static long rounded_up(long bits);

  /// Threads for `step`, which are busy until this is destroyed. Null where one thread is quicker.
  std::unique_ptr<SpinningTeam> make_team(std::size_t cores);
  void step(SpinningTeam* team = nullptr);

  ComplexFloatExp z() const;
  /// 4 - |z|^2.
  ComplexFloatExp margin();

  /// The digits of z, to be saved and later given to an orbit of the same c and bits.
  std::span<const double> state() const;
  void set_state(std::span<const double> state);

 private:
  enum Row : std::size_t { x, y, cx, cy, xx, yy, twice_xy, sum, carried, spare, row_count };
  double* row(Row which);
  const double* row(Row which) const;
  DigitProducts products() { return {row(x), row(y), row(xx), row(yy), row(twice_xy)}; }
  void set(Row which, const mpq_class& value);
  void carry_sum_to(Row which);
  ComplexFloatExp rounded(Row which) const;

  std::size_t places_;
  int digit_bits_;
  double radix_;
  std::vector<double> digits_;
};

}  // namespace clproof::mandelbrot
