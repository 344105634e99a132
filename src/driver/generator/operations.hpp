#pragma once

#include "driver/generator/type.hpp"

#include <span>
#include <string_view>

namespace clproof::driver::generator {

/// An operator or a built-in function, whose operands are all of one integer type.
struct Operation {
  enum class Role {
    /// Defined for all operands.
    total,
    /// Undefined if a signed result does not fit.
    arithmetic,
    /// Undefined if a signed result does not fit, or the divisor is zero.
    division,
    /// True is 1 for a scalar, and -1 in a vector's lane.
    comparison,
    /// It takes a signed vector, and gives an int.
    reduction,
  };
  /// One lane's operands.
  struct Lane {
    Int a = 0;
    Int b = 0;
    Int c = 0;
    ScalarType type = ScalarType::int32;
  };

  bool is_function() const { return name[0] >= 'a' && name[0] <= 'z'; }
  Type result_type(const Type& operand) const;
  /// The result's bits. Throws Undefined.
  std::uint64_t apply(const Lane& lane) const;

  std::string_view name;
  std::size_t arity;
  Role role;
  Int (*exact)(const Lane&);
};

std::span<const Operation> operations();
const Operation& operation_named(std::string_view name, std::size_t arity);

/// An atomic function whose calls give the same total in any order.
struct AtomicFunction {
  std::string_view name;
  /// Without one, the operand is 1.
  bool has_operand;
  std::string_view operation;
  /// Functions that have the same text here may be mixed on one cell.
  std::string_view commutes_with;
};

std::span<const AtomicFunction> atomic_functions();
const AtomicFunction& atomic_named(std::string_view name);

}  // namespace clproof::driver::generator
