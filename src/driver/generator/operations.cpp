#include "driver/generator/operations.hpp"

#include "core/base/patterns.hpp"
#include "driver/generator/type.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace clproof::driver::generator {
namespace {

using Role = Operation::Role;
using X = const Operation::Lane&;
__extension__ using Unsigned = unsigned __int128;

Int product(X x) { return product_of(x.a, x.b); }
// OpenCL C takes only the count's low bits.
int shift_count(X x) { return static_cast<int>(x.b & (bit_count(x.type) - 1)); }
Int shifted(X x) { return static_cast<Int>(static_cast<Unsigned>(x.a) << shift_count(x)); }
Int rotated(X x) {
  return shifted(x) | Int{wrap(x.a, x.type)} >> (bit_count(x.type) - shift_count(x));
}
Int leading_zeros(X x) { return std::countl_zero(wrap(x.a, x.type)) - 64 + bit_count(x.type); }
Int truth(bool holds) { return holds ? 1 : 0; }

constexpr auto table = std::to_array<Operation>({
    {"+", 2, Role::arithmetic, [](X x) { return x.a + x.b; }},
    {"-", 2, Role::arithmetic, [](X x) { return x.a - x.b; }},
    {"*", 2, Role::arithmetic, product},
    {"-", 1, Role::arithmetic, [](X x) { return -x.a; }},
    {"/", 2, Role::division, [](X x) { return x.a / x.b; }},
    {"%", 2, Role::division, [](X x) { return x.a % x.b; }},
    {"&", 2, Role::total, [](X x) { return x.a & x.b; }},
    {"|", 2, Role::total, [](X x) { return x.a | x.b; }},
    {"^", 2, Role::total, [](X x) { return x.a ^ x.b; }},
    {"~", 1, Role::total, [](X x) { return ~x.a; }},
    {"<<", 2, Role::total, shifted},
    {">>", 2, Role::total, [](X x) { return x.a >> shift_count(x); }},
    {"<", 2, Role::comparison, [](X x) { return truth(x.a < x.b); }},
    {"<=", 2, Role::comparison, [](X x) { return truth(x.a <= x.b); }},
    {">", 2, Role::comparison, [](X x) { return truth(x.a > x.b); }},
    {">=", 2, Role::comparison, [](X x) { return truth(x.a >= x.b); }},
    {"==", 2, Role::comparison, [](X x) { return truth(x.a == x.b); }},
    {"!=", 2, Role::comparison, [](X x) { return truth(x.a != x.b); }},
    {"&&", 2, Role::comparison, [](X x) { return truth(x.a != 0 && x.b != 0); }},
    {"||", 2, Role::comparison, [](X x) { return truth(x.a != 0 || x.b != 0); }},
    {"!", 1, Role::comparison, [](X x) { return truth(x.a == 0); }},
    {"min", 2, Role::total, [](X x) { return std::min(x.a, x.b); }},
    {"max", 2, Role::total, [](X x) { return std::max(x.a, x.b); }},
    {"rotate", 2, Role::total, rotated},
    {"add_sat", 2, Role::total, [](X x) { return saturate(x.a + x.b, x.type); }},
    {"sub_sat", 2, Role::total, [](X x) { return saturate(x.a - x.b, x.type); }},
    {"hadd", 2, Role::total, [](X x) { return (x.a + x.b) >> 1; }},
    {"rhadd", 2, Role::total, [](X x) { return (x.a + x.b + 1) >> 1; }},
    {"mul_hi", 2, Role::total, [](X x) { return product(x) >> bit_count(x.type); }},
    {"clz", 1, Role::total, leading_zeros},
    {"popcount", 1, Role::total, [](X x) { return Int{std::popcount(wrap(x.a, x.type))}; }},
    {"bitselect", 3, Role::total, [](X x) { return (x.a & ~x.c) | (x.b & x.c); }},
    // `b` is the answer for the lanes so far, and `c` is their count.
    {"any", 1, Role::reduction, [](X x) { return truth(x.a < 0 || x.b != 0); }},
    {"all", 1, Role::reduction, [](X x) { return truth(x.a < 0 && (x.b != 0 || x.c == 0)); }},
});

constexpr auto atomics = std::to_array<AtomicFunction>({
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

}  // namespace

Type Operation::result_type(const Type& operand) const {
  if (role == Role::comparison && operand.is_vector())
    return Type::integer(signed_type(operand.scalar), operand.count);
  return role == Role::comparison || role == Role::reduction ? int_type() : operand;
}

std::uint64_t Operation::apply(const Lane& lane) const {
  if (role == Role::division && (lane.b == 0 || !fits(lane.a / lane.b, lane.type)))
    throw Undefined("a division is by zero, or overflows");
  const Int result = exact(lane);
  if (role == Role::arithmetic && is_signed_integer(lane.type) && !fits(result, lane.type))
    throw Undefined("a signed integer overflows");
  return wrap(result, lane.type);
}

std::span<const Operation> operations() { return table; }

const Operation& operation_named(std::string_view name, std::size_t arity) {
  const auto* found = std::find_if(table.begin(), table.end(), [&](const Operation& each) {
    return each.name == name && each.arity == arity;
  });
  return table.at(found - table.begin());
}

std::span<const AtomicFunction> atomic_functions() { return atomics; }

const AtomicFunction& atomic_named(std::string_view name) { return item_named(atomics, name); }

}  // namespace clproof::driver::generator
