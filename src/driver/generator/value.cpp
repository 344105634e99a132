#include "driver/generator/value.hpp"

#include <algorithm>
#include <cstring>

namespace clproof::driver::generator {
namespace {

Value conversion(const Node& node, const Value& from) {
  if (!node.type.is_integer()) return from;
  Value result;
  for (std::size_t lane = 0; lane < node.type.count; ++lane) {
    Int number = from.lane(node[0].type, lane);
    if (node.name == "sat") number = saturate(number, node.type.scalar);
    result.set_lane(node.type, lane, number);
  }
  return result;
}

Value composition(const Node& node, std::span<const Value> parts) {
  const Type& type = node.type;
  Value result;
  if (type.is_integer()) {
    for (std::size_t lane = 0, part = 0; lane < type.count; part = (part + 1) % parts.size()) {
      for (std::size_t own = 0; own < node[part].type.count; ++own)
        result.set_lane(type, lane++, parts[part].lane(node[part].type, own));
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
    result.set_lane(node.type, lane, chosen.lane(node.type, lane));
  }
  return result;
}

}  // namespace

Value Value::of(std::uint64_t bits) {
  Value value;
  std::memcpy(value.bytes.data(), &bits, sizeof bits);
  return value;
}

Int Value::lane(const Type& type, std::size_t index) const {
  return ordinal(bits_at(bytes.data(), index, type.scalar), type.scalar);
}

void Value::set_lane(const Type& type, std::size_t index, Int number) {
  const auto bits = static_cast<std::uint64_t>(number);
  const std::size_t size = size_of(type.scalar);
  std::memcpy(&bytes.at(index * size), &bits, size);
}

Value apply(const Operation& operation, const Type& type, std::span<const Value> operands) {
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
    result.set_lane(node.type, next++, children[0].lane(node.type, lane));
  return result;
}

}  // namespace clproof::driver::generator
