#pragma once

#include "driver/numbers.hpp"
#include "driver/random.hpp"

#include <array>
#include <optional>
#include <vector>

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
class InputMaker {
 public:
  /// A function that is `periodic` in pi also gets hard cases for range reduction.
  InputMaker(std::vector<Operand> operands, ScalarType result, bool periodic, Random& random);

  /// Every combination of special values, and the neighbours of ties, powers of two and limits.
  /// For one half it is every value, and `are_all` is true.
  std::vector<Operands> landmarks();
  bool are_all() const;

  /// Picks a kind of value for each operand, and perhaps a relation between them.
  void change_style();
  Operands draw();

 private:
  Bits draw_float(ScalarType type, std::size_t style);
  Bits draw_integer(ScalarType type, std::size_t style);
  Real draw_tie();
  Bits nudged(Real value, ScalarType type);
  void relate_floats(const Value& base, Value& other);
  void relate_power(const Value& base, Value& power);
  void relate_integers(const Value& base, Value& other);
  void relate_addend(Operands& operands);

  std::vector<Operand> operands_;
  /// The places of those that are not constants.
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

}  // namespace clproof::driver::builtins
