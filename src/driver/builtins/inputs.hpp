#pragma once

#include "driver/random.hpp"

#include <optional>

namespace clproof::driver::builtins {

/// The operands of one call in one lane.
using Operands = std::array<Value, 3>;

struct Operand {
  ScalarType type;
  /// If set, the kernel has this as a literal.
  std::optional<Bits> constant;
  /// Whether a vector call takes a scalar here.
  bool broadcast = false;
};

/// Chooses operands that tend to find faults.
class InputGenerator {
 public:
  /// A function that is `periodic` in pi also gets hard cases for range reduction.
  InputGenerator(std::vector<Operand> operands, ScalarType result, bool periodic, Random& random);

  /// Every combination of special values, and the neighbours of ties, powers of two and limits.
  /// For a single half operand it is every value, and `is_exhaustive` is true.
  std::vector<Operands> edge_cases();
  bool is_exhaustive() const;

  /// Picks a kind of value for each operand, and perhaps a relation between them.
  void change_style();
  Operands draw();

 private:
  Bits draw_float(ScalarType type, std::size_t style);
  Bits draw_integer(ScalarType type, std::size_t style);
  Real draw_tie();
  Bits near_value(Real value, ScalarType type);
  void relate_floats(std::size_t relation, const Value& base, Value& other);
  void relate_power(std::size_t relation, const Value& base, Value& power);
  void relate_integers(std::size_t relation, const Value& base, Value& other);
  void relate_addend(std::size_t relation, Operands& operands);

  std::vector<Operand> operands_;
  /// The indices of the operands that are not constants.
  std::vector<std::size_t> free_;
  ScalarType result_;
  bool periodic_;
  Random& random_;
  std::array<std::size_t, 3> styles_{};
  std::optional<std::size_t> relation_;
  bool reversed_ = false;
};

/// Zeros, infinities, a NaN, limits and a few plain numbers. With `few`, there are about twenty.
std::vector<Bits> special_values(ScalarType type, bool few);

/// For each exponent of a float type, the number that is closest to a multiple of pi/2. A range
/// reduction with too few digits of pi gets these wrong.
const std::vector<Real>& hard_angles(ScalarType type);

}  // namespace clproof::driver::builtins
