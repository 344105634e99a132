#pragma once

#include "driver/generator/tree.hpp"

#include <cstring>

namespace clproof::driver::generator {

/// One lane's operands.
struct Floats {
  Real x = 0;
  Real y = 0;
  Real z = 0;
};

/// An operator or a built-in function, whose operands are all of one type.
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

  bool is_function() const { return name[0] >= 'a' && name[0] <= 'z'; }
  Type result_type(const Type& operand) const;
  /// The result's bits. Throws Undefined.
  std::uint64_t apply(const Integers& lane) const;

  std::string_view name;
  std::size_t arity;
  Role role;
  /// Its results for integers and for floats. Either is null if it does not take those.
  Int (*exact)(const Integers&);
  Real (*real)(const Floats&) = nullptr;
};

std::span<const Operation> operations();
/// The first of those, which integers have. Seeds choose among them, so the list cannot change.
std::span<const Operation> integer_operations();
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

inline constexpr auto atomic_functions = std::to_array<AtomicFunction>({
    {"atomic_add", true, "+", "+"},
    {"atomic_sub", true, "-", "+"},
    {"atomic_inc", false, "+", "+"},
    {"atomic_dec", false, "-", "+"},
    {"atomic_min", true, "min", "min"},
    {"atomic_max", true, "max", "max"},
    {"atomic_and", true, "&", "&"},
    {"atomic_or", true, "|", "|"},
    {"atomic_xor", true, "^", "^"},
});

/// Sub-group functions, combined so that the statement does the same however a device forms its
/// sub-groups. In the text, `{0}` is an unsigned scalar.
struct SubGroupIdiom {
  std::string_view text;
  /// The atomic function that gets the same total from it as from `{0}`, if all of a group pass one
  /// pointer. If this is empty, the value is `{0}` itself.
  std::string_view atomic_function;
};

inline constexpr auto sub_group_idioms = std::to_array<SubGroupIdiom>({
    {"sub_group_scan_inclusive_add({0}) - sub_group_scan_exclusive_add({0})"},
    {"{0} ^ sub_group_scan_inclusive_max({0}) ^ max({0}, sub_group_scan_exclusive_max({0}))"},
    {"{0} ^ sub_group_scan_inclusive_min({0}) ^ min({0}, sub_group_scan_exclusive_min({0}))"},
    {"{0} ^ sub_group_broadcast({0}, 0) ^ sub_group_reduce_add({0} * !get_sub_group_local_id())"},
    {"{0} ^ !sub_group_any({0} % 4 == 0) ^ !sub_group_reduce_max({0} % 4 == 0)"},
    {"{0} ^ !sub_group_all({0} % 4 != 0) ^ !sub_group_reduce_min({0} % 4 != 0)"},
    {"{0} + sub_group_scan_exclusive_add(1u) - get_sub_group_local_id()"},
    {"sub_group_reduce_add({0}) * !get_sub_group_local_id()", "atomic_add"},
    {"sub_group_reduce_min({0})", "atomic_min"},
    {"sub_group_reduce_max({0})", "atomic_max"},
});

/// The bytes of a value of any type, laid out as on a little-endian device.
struct Value {
  static Value of(std::uint64_t bits) {
    Value value;
    std::memcpy(value.bytes.data(), &bits, sizeof bits);
    return value;
  }

  Int lane(const Type& type, std::size_t index = 0) const {
    return ordinal(bits_at(bytes.data(), index, type.scalar), type.scalar);
  }
  Real real(const Type& type, std::size_t index) const {
    return value_of(bits_at(bytes.data(), index, type.scalar), type.scalar);
  }
  /// Throws Inexact.
  void set_real(const Type& type, std::size_t index, Real number);
  /// Copies a lane's bits.
  void copy_lane(const Type& type, std::size_t index, const Value& from, std::size_t its_index) {
    set_lane(type, index, bits_at(from.bytes.data(), its_index, type.scalar));
  }
  /// Keeps the low bits of `number`.
  void set_lane(const Type& type, std::size_t index, Int number) {
    const auto bits = static_cast<std::uint64_t>(number);
    const std::size_t size = size_of(type.scalar);
    std::memcpy(&bytes.at(index * size), &bits, size);
  }

  std::array<std::byte, max_value_bytes> bytes{};
};

/// An operation, lane by lane. Throws Undefined.
Value apply(const Operation& operation, const Type& type, std::span<const Value> operands);

/// The value of an expression that needs only its children's values. Throws Undefined.
Value combine(const Node& node, std::span<const Value> children);

}  // namespace clproof::driver::generator
