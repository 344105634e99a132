#include "driver/generator/tree.hpp"

#include "driver/generator/operations.hpp"

namespace clproof::driver::generator {
namespace {

constexpr std::string_view lane_digits = "0123456789abcdef";

}  // namespace

std::size_t count_named(const Node& node, Kind kind, std::string_view name) {
  std::size_t count = 0;
  for_each_node(node,
                [&](const Node& each) { count += each.kind == kind && each.name == name ? 1 : 0; });
  return count;
}

std::vector<std::size_t> lanes_of(const Node& swizzle) {
  const std::string& name = swizzle.name;
  std::vector<std::size_t> lanes(swizzle.type.count);
  for (std::size_t at = 0; at < lanes.size(); ++at) {
    if (name[0] == 's') {
      lanes[at] = lane_digits.find(name[at + 1]);
    } else if (name == "lo" || name == "hi") {
      lanes[at] = at + (name == "hi" ? lanes.size() : 0);
    } else {
      lanes[at] = 2 * at + (name == "odd" ? 1 : 0);
    }
  }
  return lanes;
}

Node float_constant(const Type& type, Real value) {
  return converted({Kind::constant, Type::number(type.scalar), "", round_to(value, type.scalar)},
                   type);
}

Node constant(const Type& type, std::uint64_t bits) {
  if (type.is_float()) return float_constant(type, static_cast<std::int64_t>(bits));
  Node scalar{
      .kind = Kind::constant, .type = Type::number(type.scalar), .number = wrap(bits, type.scalar)};
  return converted(std::move(scalar), type);
}

Node operation(std::string_view name, Nodes operands) {
  const Operation& chosen = operation_named(name, operands.size());
  const Type type = chosen.result_type(operands[0].type);
  return {Kind::operation, type, std::string(name),
          static_cast<std::uint64_t>(&chosen - operations().data()), std::move(operands)};
}

Node swizzle(Node vector, const std::vector<std::size_t>& lanes) {
  std::string name = "s";
  for (const std::size_t lane : lanes) name += lane_digits.at(lane);
  const Type type = Type::number(vector.type.scalar, lanes.size());
  return {Kind::swizzle, type, name, 0, {std::move(vector)}};
}

Node converted(Node value, const Type& type) {
  if (value.type.is_vector() && value.type.count != type.count)
    value = swizzle(std::move(value), {0});
  // An unsigned type could not take a negative float.
  if (const Type ints = Type::number(ScalarType::int32, value.type.count);
      value.type.is_float() && type.is_integer())
    value = cast(std::move(value), ints);
  if (value.kind == Kind::constant && type.is_integer()) {
    value.number = wrap(ordinal(value.number, value.type.scalar), type.scalar);
    value.type.scalar = type.scalar;
  }
  const Type same_width = Type::number(type.scalar, value.type.count);
  if (value.type.scalar != type.scalar) value = cast(std::move(value), same_width);
  if (value.type.count == type.count) return value;
  return {Kind::compose, type, "", 0, {std::move(value)}};
}

}  // namespace clproof::driver::generator
