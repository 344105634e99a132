#include "driver/generator/operations.hpp"

#include <cmath>

namespace clproof::driver::generator {
namespace {

using Role = Operation::Role;
using In = const Integers&;
using Re = const Floats&;

// OpenCL C takes only the count's low bits.
Int shift_count(In in) { return in.y & (bit_count(in.type) - 1); }
Int truth(bool holds) { return holds ? 1 : 0; }
Real one_if(bool holds) { return holds ? 1 : 0; }

constexpr auto table = std::to_array<Operation>({
    {"+", 2, Role::arithmetic, [](In in) { return in.x + in.y; },
     [](Re in) { return in.x + in.y; }},
    {"-", 2, Role::arithmetic, [](In in) { return in.x - in.y; },
     [](Re in) { return in.x - in.y; }},
    {"*", 2, Role::arithmetic, [](In in) { return product_of(in.x, in.y); },
     [](Re in) { return in.x * in.y; }},
    {"-", 1, Role::arithmetic, [](In in) { return -in.x; }, [](Re in) { return -in.x; }},
    {"/", 2, Role::division, [](In in) { return in.x / in.y; }},
    {"%", 2, Role::division, [](In in) { return in.x % in.y; }},
    {"&", 2, Role::total, [](In in) { return in.x & in.y; }},
    {"|", 2, Role::total, [](In in) { return in.x | in.y; }},
    {"^", 2, Role::total, [](In in) { return in.x ^ in.y; }},
    {"~", 1, Role::total, [](In in) { return ~in.x; }},
    {"<<", 2, Role::total, [](In in) { return in.x * (Int{1} << shift_count(in)); }},
    {">>", 2, Role::total, [](In in) { return in.x >> shift_count(in); }},
    {"<", 2, Role::comparison, [](In in) { return truth(in.x < in.y); },
     [](Re in) { return one_if(in.x < in.y); }},
    {"<=", 2, Role::comparison, [](In in) { return truth(in.x <= in.y); },
     [](Re in) { return one_if(in.x <= in.y); }},
    {">", 2, Role::comparison, [](In in) { return truth(in.x > in.y); },
     [](Re in) { return one_if(in.x > in.y); }},
    {">=", 2, Role::comparison, [](In in) { return truth(in.x >= in.y); },
     [](Re in) { return one_if(in.x >= in.y); }},
    {"==", 2, Role::comparison, [](In in) { return truth(in.x == in.y); },
     [](Re in) { return one_if(in.x == in.y); }},
    {"!=", 2, Role::comparison, [](In in) { return truth(in.x != in.y); },
     [](Re in) { return one_if(in.x != in.y); }},
    {"&&", 2, Role::comparison, [](In in) { return truth(in.x != 0 && in.y != 0); }},
    {"||", 2, Role::comparison, [](In in) { return truth(in.x != 0 || in.y != 0); }},
    {"!", 1, Role::comparison, [](In in) { return truth(in.x == 0); }},
    {"min", 2, Role::total, [](In in) { return std::min(in.x, in.y); }},
    {"max", 2, Role::total, [](In in) { return std::max(in.x, in.y); }},
    {"rotate", 2, Role::total, rotated},
    {"add_sat", 2, Role::total, [](In in) { return saturate(in.x + in.y, in.type); }},
    {"sub_sat", 2, Role::total, [](In in) { return saturate(in.x - in.y, in.type); }},
    {"hadd", 2, Role::total, [](In in) { return (in.x + in.y) >> 1; }},
    {"rhadd", 2, Role::total, [](In in) { return (in.x + in.y + 1) >> 1; }},
    {"mul_hi", 2, Role::total, high_half},
    {"clz", 1, Role::total, leading_zeros},
    {"popcount", 1, Role::total, [](In in) { return Int{std::popcount(wrap(in.x, in.type))}; }},
    {"bitselect", 3, Role::total, [](In in) { return (in.x & ~in.z) | (in.y & in.z); }},
    // `y` is the answer for the lanes so far, and `z` is their count.
    {"any", 1, Role::reduction, [](In in) { return truth(in.x < 0 || in.y != 0); }},
    {"all", 1, Role::reduction, [](In in) { return truth(in.x < 0 && (in.y != 0 || in.z == 0)); }},
    // Every device must round these correctly, and none shows the sign of a zero.
    {"fma", 3, Role::arithmetic, nullptr, [](Re in) { return in.x * in.y + in.z; }},
    {"fmin", 2, Role::total, nullptr, [](Re in) { return std::min(in.x, in.y); }},
    {"fmax", 2, Role::total, nullptr, [](Re in) { return std::max(in.x, in.y); }},
    {"fabs", 1, Role::total, nullptr, [](Re in) { return std::abs(in.x); }},
    {"floor", 1, Role::total, nullptr, [](Re in) { return std::floor(in.x); }},
    {"ceil", 1, Role::total, nullptr, [](Re in) { return std::ceil(in.x); }},
    {"trunc", 1, Role::total, nullptr, [](Re in) { return std::trunc(in.x); }},
    {"rint", 1, Role::total, nullptr, [](Re in) { return std::rint(in.x); }},
});

Value apply_to_floats(const Operation& operation, const Type& type,
                      std::span<const Value> operands) {
  Value result;
  for (std::size_t lane = 0; lane < type.count; ++lane) {
    const auto operand = [&](std::size_t which) {
      return which < operands.size() ? operands[which].real(type, lane) : 0;
    };
    const Real number = operation.real({operand(0), operand(1), operand(2)});
    if (operation.role == Role::comparison) {
      result.set_lane(type, lane, static_cast<Int>(type.is_vector() ? -number : number));
    } else {
      result.set_real(type, lane, number);
    }
  }
  return result;
}

Value conversion(const Node& node, const Value& from) {
  if (!node.type.is_number()) return from;
  Value result;
  for (std::size_t lane = 0; lane < node.type.count; ++lane) {
    const Type& type = node[0].type;
    if (node.type.is_float()) {
      result.set_real(node.type, lane, from.real(type, lane));
      continue;
    }
    Int number = type.is_float() ? static_cast<Int>(from.real(type, lane)) : from.lane(type, lane);
    if (node.name == "sat") number = saturate(number, node.type.scalar);
    if (type.is_float() && !fits(number, node.type.scalar))
      throw Undefined("a float is converted to an integer that cannot hold it");
    result.set_lane(node.type, lane, number);
  }
  return result;
}

Value composition(const Node& node, std::span<const Value> parts) {
  const Type& type = node.type;
  Value result;
  if (type.is_number()) {
    for (std::size_t lane = 0, part = 0; lane < type.count; part = (part + 1) % parts.size()) {
      for (std::size_t own = 0; own < node[part].type.count; ++own)
        result.copy_lane(type, lane++, parts[part], own);
    }
    return result;
  }
  for (std::size_t part = 0; part < parts.size(); ++part) {
    const std::size_t size = node[part].type.size();
    std::copy_n(parts[part].bytes.begin(), size,
                &result.bytes.at(type.is_record() ? type.offset_of(part) : part * size));
  }
  return result;
}

Value selection(const Node& node, std::span<const Value> operands) {
  const Type& condition = node[0].type;
  if (!condition.is_vector()) return operands[operands[0].lane(condition) != 0 ? 1 : 2];
  Value result;
  for (std::size_t lane = 0; lane < condition.count; ++lane) {
    const Value& chosen = operands[operands[0].lane(condition, lane) < 0 ? 1 : 2];
    result.copy_lane(node.type, lane, chosen, lane);
  }
  return result;
}

}  // namespace

Type Operation::result_type(const Type& operand) const {
  if (role == Role::comparison && operand.is_vector())
    return Type::number(signed_type(operand.scalar), operand.count);
  return role == Role::comparison || role == Role::reduction ? int_type() : operand;
}

std::uint64_t Operation::apply(const Integers& lane) const {
  if (role == Role::division && (lane.y == 0 || !fits(lane.x / lane.y, lane.type)))
    throw Undefined("a division is by zero, or overflows");
  const Int result = exact(lane);
  if (role == Role::arithmetic && is_signed_integer(lane.type) && !fits(result, lane.type))
    throw Undefined("a signed integer overflows");
  return wrap(result, lane.type);
}

std::span<const Operation> operations() { return table; }

std::span<const Operation> integer_operations() {
  return {table.begin(), std::ranges::find(table, nullptr, &Operation::exact)};
}

// Within these bounds, no half is subnormal, every float fits an int, and a Real holds any product.
void Value::set_real(const Type& type, std::size_t index, Real number) {
  constexpr Real finest = 0x1p-8L;
  constexpr Real limit = 0x1p23L;
  const Bits bits = round_to(number, type.scalar);
  if (std::abs(number) >= limit || std::trunc(number / finest) * finest != number ||
      value_of(bits, type.scalar) != number)
    throw Inexact();
  set_lane(type, index, bits);
}

const Operation& operation_named(std::string_view name, std::size_t arity) {
  const auto* found = std::find_if(table.begin(), table.end(), [&](const Operation& each) {
    return each.name == name && each.arity == arity;
  });
  return table.at(found - table.begin());
}

Value apply(const Operation& operation, const Type& type, std::span<const Value> operands) {
  if (type.is_float()) return apply_to_floats(operation, type, operands);
  Value result;
  for (std::size_t lane = 0; lane < type.count; ++lane) {
    const auto operand = [&](std::size_t which) {
      return which < operands.size() ? operands[which].lane(type, lane) : 0;
    };
    if (operation.role == Operation::Role::reduction) {
      result = Value::of(operation.apply({operand(0), result.lane(type), lane, type.scalar}));
      continue;
    }
    const std::uint64_t bits = operation.apply({operand(0), operand(1), operand(2), type.scalar});
    const bool is_mask = operation.role == Operation::Role::comparison && type.is_vector();
    result.set_lane(type, lane, is_mask ? -bits : bits);
  }
  return result;
}

Value combine(const Node& node, std::span<const Value> children) {
  if (node.kind == Kind::operation) return apply(operations()[node.number], node[0].type, children);
  if (node.kind == Kind::convert) return conversion(node, children[0]);
  if (node.kind == Kind::compose) return composition(node, children);
  if (node.kind == Kind::conditional) return selection(node, children);
  if (node.kind == Kind::constant) return Value::of(node.number);
  Value result;
  std::size_t next = 0;
  for (const std::size_t lane : lanes_of(node))
    result.copy_lane(node.type, next++, children[0], lane);
  return result;
}

}  // namespace clproof::driver::generator
