#pragma once

#include <clproof/kernel.hpp>
#include "driver/generator/type.hpp"

#include <map>
#include <utility>

namespace clproof::driver::generator {

/// Each comment gives a node's children, and what its name and number mean.
enum class Kind {
  constant,   ///< A scalar. The number is its bits.
  variable,   ///< The name is the variable's.
  work_item,  ///< A named function such as get_local_id, as a uint. The number is the dimension.
  operation,  ///< The operands. The number is its place in `operations()`.
  convert,    ///< A number or a pointer. Named "sat", "as" or nothing.
  compose,    ///< A vector's or an aggregate's parts. One scalar fills a vector; none gives zeros.
  swizzle,    ///< A vector. Named as in "s10" or "even".
  member,     ///< A place. The number is the member's.
  index,      ///< An array or a pointer, and a uint.
  address,    ///< A place. A pointer to an array's element may be given the whole array.
  conditional,  ///< A condition and two values.
  call,         ///< The arguments of a named function. It may be a statement.

  block,      ///< Statements.
  declare,    ///< The first value, if any, of a named variable. The number is its Space.
  assign,     ///< A place and a value. The name is a compound assignment's operator.
  branch,     ///< A condition and two blocks.
  loop,       ///< A start, a condition, a step and a block. Named "for", "while" or "do".
  switch_on,  ///< A uint, and labels.
  label,      ///< Statements. Named "case", with a number, or "default".
  jump,       ///< Named "break", "continue" or "return", which may have a value.
  barrier,    ///< The number has `fence_for` of each space that it covers.
  atomic,     ///< A pointer, and the operand if the named function has one.
  function,   ///< Declarations of its parameters, then a block. The type is its result's.
};

struct SubGroupIdiom;

/// An expression or a statement. Operands have exactly the types that they are used as.
struct Node {
  Kind kind = Kind::block;
  Type type;
  std::string name;
  std::uint64_t number = 0;
  std::vector<Node> children;
  /// For a function: whether it asks not to be inlined.
  bool is_noinline = false;
  /// For an assignment or an atomic function: the way in which its value passes through sub-group
  /// functions, if it does.
  const SubGroupIdiom* idiom = nullptr;

  bool is_expression() const { return kind <= Kind::call; }
  bool is_empty() const { return kind == Kind::block && children.empty(); }
  /// Whether it names memory, as an lvalue does.
  bool is_place() const {
    return kind == Kind::variable || kind == Kind::member || kind == Kind::index;
  }
  const Node& operator[](std::size_t child) const { return children.at(child); }
  Node& operator[](std::size_t child) { return children.at(child); }
};
using Nodes = std::vector<Node>;

/// A kernel, with what it needs to run.
struct KernelTree {
  const Node& kernel() const { return root.children.back(); }

  /// A block of constants, then functions, then the kernel. Its parameters point to global uints or
  /// floats.
  Node root;
  Range range;
  /// Whether the kernel has reqd_work_group_size.
  bool requires_size = false;
  std::string options;
  /// What each read-only parameter holds. The others start with `initial_word` throughout.
  std::map<std::string, std::vector<std::uint32_t>> inputs;
};
inline constexpr std::uint32_t initial_word = 0x7ed3a5c1;
/// The interpreter rejects a loop that runs more often.
inline constexpr std::size_t max_trips = 8;
inline constexpr std::size_t max_buffer_words = 1U << 14U;

constexpr std::uint64_t fence_for(Space space) { return 1U << static_cast<unsigned>(space); }

/// Calls `visit` on a node, and then on all below it.
template <class Tree, class Visit>
void for_each_node(Tree& node, const Visit& visit) {
  visit(node);
  for (Tree& child : node.children) for_each_node(child, visit);
}

/// How many of the nodes from here down are of that kind and name.
std::size_t count_named(const Node& node, Kind kind, std::string_view name);
std::vector<std::size_t> lanes_of(const Node& swizzle);

// The builders take lists, because C++ fixes the order of those, and not that of arguments. A seed
// must give the same kernel whichever compiler built clproof.

/// A vector gets the constant in every lane. For floats, `bits` is a signed whole number.
Node constant(const Type& type, std::uint64_t bits);
Node float_constant(const Type& type, Real value);
inline Node uint_constant(std::uint64_t value) { return constant(uint_type(), value); }
inline Node variable(const std::string& name, const Type& type) {
  return {Kind::variable, type, name};
}
Node operation(std::string_view name, Nodes operands);
Node swizzle(Node vector, const std::vector<std::size_t>& lanes);
inline Node member(Node record, std::size_t which) {
  const Type type = record.type.parts.at(which);
  return {Kind::member, type, "", which, {std::move(record)}};
}
inline Node modulo(Node value, std::size_t count) {
  return operation("%", {std::move(value), uint_constant(count)});
}
inline Node address_of(Node place, const Type& pointer) {
  return {Kind::address, pointer, "", 0, {std::move(place)}};
}
/// `how` is "sat", "as" or nothing.
inline Node cast(Node value, const Type& type, const std::string& how = "") {
  return {Kind::convert, type, how, 0, {std::move(value)}};
}
/// The operands are a condition and two values.
inline Node conditional(const Type& type, Nodes operands) {
  return {Kind::conditional, type, "", 0, std::move(operands)};
}
/// The operands are an array or a pointer, and the index.
inline Node element(Nodes operands) {
  const Type type = operands.at(0).type.parts.at(0);
  return {Kind::index, type, "", 0, std::move(operands)};
}
/// Converts any scalar or vector to any other. A float becomes an int first.
Node converted(Node value, const Type& type);
inline Node block(Nodes statements) {
  return {.kind = Kind::block, .children = std::move(statements)};
}
inline Node declare(const std::string& name, const Type& type, Nodes value = {},
                    Space space = Space::in_private) {
  return {Kind::declare, type, name, static_cast<std::uint64_t>(space), std::move(value)};
}
/// The operands are a place and a value.
inline Node assign(Nodes operands, const std::string& compound = "") {
  return {.kind = Kind::assign, .name = compound, .children = std::move(operands)};
}
inline Node branch(Node condition, Nodes then, Nodes otherwise = {}) {
  return {.kind = Kind::branch,
          .children = {std::move(condition), block(std::move(then)), block(std::move(otherwise))}};
}

}  // namespace clproof::driver::generator
