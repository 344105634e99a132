#include "driver/generator/expressions.hpp"

#include "driver/generator/operations.hpp"

#include <numeric>

namespace clproof::driver::generator {
namespace {

bool is_any_place(const Place& /*place*/) { return true; }

TypeTest is_type(const Type& type) {
  return [&type](const Type& each) { return each == type; };
}

Node shifted_right(const Node& value, int bits) {
  return operation(">>", {value, constant(value.type, bits)});
}

// Shifts the operands right until a signed result must fit, which compilers can then prove.
Node without_overflow(const Operation& chosen, Nodes operands) {
  const Type type = operands[0].type;
  const int bits = chosen.name == "*" ? bit_count(type.scalar) / 2 : 1;
  for (Node& operand : operands) {
    if (is_signed_integer(type.scalar)) operand = shifted_right(operand, bits);
  }
  if (chosen.role == Operation::Role::division)
    operands[1] = operation("|", {operands[1], constant(type, 1)});
  return operation(chosen.name, operands);
}

Node reinterpreted(const Node& value, ScalarType scalar) {
  return cast(value, Type::number(scalar, value.type.count), "as");
}

Node wrapping(const Operation& chosen, Nodes operands) {
  const ScalarType scalar = operands[0].type.scalar;
  for (Node& operand : operands) operand = reinterpreted(operand, unsigned_type(scalar));
  return reinterpreted(operation(chosen.name, operands), scalar);
}

bool has_part(const Type& type, const TypeTest& wanted) {
  return (type.kind != Type::Kind::pointer && wanted(type)) ||
         std::any_of(type.parts.begin(), type.parts.end(),
                     [&](const Type& part) { return has_part(part, wanted); });
}

void add_words(const Node& place, Nodes& words) {
  const Type& type = place.type;
  if (!type.is_number() || type.is_vector()) {
    for (const Node& part : parts_of(place)) add_words(part, words);
  } else if (type.is_float()) {
    // Its bits would show the sign of a zero, which other cases test.
    words.push_back(converted(operation("*", {place, constant(type, 4)}), uint_type()));
  } else {
    words.push_back(converted(place, uint_type()));
    if (type.size() == 8)
      words.push_back(converted(operation(">>", {place, constant(type, 32)}), uint_type()));
  }
}

// Odd factors lose no bits. Halving keeps the nesting shallow.
Node hash_words(std::span<const Node> words) {
  if (words.size() == 1) return words[0];
  const std::size_t half = words.size() / 2;
  return operation("+",
                   {operation("*", {hash_words(words.first(half)), uint_constant(2 * half + 29)}),
                    hash_words(words.subspan(half))});
}

}  // namespace

Node Expressions::value(const Type& type, int depth, bool uniform) {
  if (depth > 0 && !uniform && type.kind != Type::Kind::array &&
      draft_.chance(type.is_record() ? policy::record_call_factor * draft_.mix.calls
                                     : draft_.mix.calls / policy::other_call_divisor)) {
    if (const std::optional<Node> call = call_(type)) return *call;
  }
  if (!type.is_number()) return aggregate(type, depth, uniform);
  if (depth <= 0 || draft_.chance(policy::early_leaf)) return leaf(type, uniform);
  if (draft_.chance(draft_.mix.built_ins))
    return type.is_float() ? float_built_in(type, depth - 1, uniform)
                           : built_in(type, depth - 1, uniform);
  if (draft_.chance(policy::conversion))
    return adapt(value(draft_.number_type(), depth - 1, uniform), type);
  if (type.is_promoted()) return converted(value(int_type(), depth, uniform), type);
  if (type.is_vector() && draft_.chance(policy::vector_from_parts))
    return vector(type, depth - 1, uniform);
  if (draft_.chance(policy::conditional)) return choice(type, depth - 1, uniform);
  if (draft_.chance(policy::comparison_as_value))
    return adapt(comparison(type, depth - 1, uniform), type);
  return type.is_float() ? float_operator(type, depth - 1, uniform)
                         : operator_on(type, depth - 1, uniform);
}

Node Expressions::leaf(const Type& type, bool uniform) {
  if (draft_.chance_if_any(draft_.mix.pointer_tables)) {
    const auto is_table = [](const Place& place) {
      return place.node.type.kind == Type::Kind::array && place.node.type.holds_pointer();
    };
    if (const std::optional<Place> entry = find_place(is_table, &Type::is_number, uniform))
      return adapt(entry->node, type);
  }
  if (type.is_float() && !uniform && !float_inputs.empty() &&
      draft_.chance(policy::float_from_input))
    return adapt(draft_.random.pick(float_inputs), type);
  if (draft_.chance(policy::leaf_is_literal)) return draft_.literal(type);
  std::optional<Place> place;
  if (draft_.chance(policy::leaf_of_same_type))
    place = find_place(is_any_place, is_type(type), uniform);
  if (!place) place = find_place(is_any_place, &Type::is_number, uniform);
  return place ? adapt(place->node, type) : draft_.literal(type);
}

Node Expressions::aggregate(const Type& type, int depth, bool uniform) {
  if (type.is_record() && depth > 0 && draft_.chance(policy::record_from_conditional))
    return choice(type, depth - 1, uniform);
  if (type.is_record() && draft_.chance(policy::record_from_variable)) {
    const std::optional<Place> place = find_place(is_any_place, is_type(type), uniform);
    if (place) return place->node;
  }
  Node whole = draft_.literal(type);
  for (Node& part : whole.children) {
    if (draft_.chance(policy::computed_member)) part = value(part.type, depth - 1, uniform);
  }
  return whole;
}

Node Expressions::successor(const Node& state, const Node& part) {
  const Type& type = part.type;
  if (type.is_float()) return operation("+", {part, leaf(type, false)});
  if (type.is_number()) {
    const Type unsigned_form =
        type.is_promoted() ? uint_type() : Type::number(unsigned_type(type.scalar), type.count);
    const Node change = draft_.chance(policy::state_changes_by_itself)
                            ? adapt(part_of({state}, &Type::is_number).node, unsigned_form)
                            : leaf(unsigned_form, false);
    return converted(operation("+", {converted(part, unsigned_form), change}), type);
  }
  Node whole{Kind::compose, type};
  for (const Node& inner : parts_of(part)) whole.children.push_back(successor(state, inner));
  return whole;
}

Node Expressions::vector(const Type& type, int depth, bool uniform) {
  if (type.count != 3 && type.count < 16 && draft_.chance(policy::half_of_wider_vector)) {
    constexpr std::array halves{"lo", "hi", "even", "odd"};
    const Type twice = Type::number(type.scalar, 2 * type.count);
    return {Kind::swizzle, type, draft_.random.pick(halves), 0, {value(twice, depth, uniform)}};
  }
  Node whole{Kind::compose, type};
  for (std::size_t left = type.count; left > 0;) {
    const std::size_t max_lanes = std::min(left, type.count - 1);
    const std::size_t lanes = max_lanes >= 8 && draft_.chance(policy::eight_lane_part)
                                  ? 8
                                  : std::min<std::size_t>(max_lanes, draft_.random.between(1, 4));
    whole.children.push_back(value(Type::number(type.scalar, lanes), depth - 1, uniform));
    left -= lanes;
  }
  return whole;
}

Node Expressions::choice(const Type& type, int depth, bool uniform) {
  const Node test = type.is_vector() && draft_.chance(policy::lanewise_condition)
                        ? comparison(type, depth, uniform)
                        : condition(depth, uniform);
  return conditional(type, {test, value(type, depth, uniform), value(type, depth, uniform)});
}

Node Expressions::operator_on(const Type& type, int depth, bool uniform) {
  constexpr std::array<std::string_view, 16> names{"+", "+", "+", "-", "-", "*",  "*",  "^",
                                                   "^", "&", "|", "/", "%", "<<", ">>", "~"};
  const std::string_view name = draft_.random.pick(names);
  const bool is_unary = name == "~" || (name == "-" && draft_.chance(policy::unary_minus));
  const Operation& chosen = operation_named(name, is_unary ? 1 : 2);
  Nodes operands;
  while (operands.size() < chosen.arity) operands.push_back(value(type, depth, uniform));
  if (chosen.role == Operation::Role::total) return operation(name, operands);
  if (chosen.role == Operation::Role::division && draft_.chance(policy::constant_divisor)) {
    // A compiler turns divisions by constants into products and shifts.
    const int divisor = draft_.random.between(2, 100);
    const bool negated = is_signed_integer(type.scalar) && draft_.chance(policy::negative_divisor);
    return operation(name, {operands[0], constant(type, negated ? -divisor : divisor)});
  }
  const bool wraps = chosen.role == Operation::Role::arithmetic && is_signed_integer(type.scalar);
  return wraps && draft_.chance(policy::wrap_as_unsigned) ? wrapping(chosen, operands)
                                                          : without_overflow(chosen, operands);
}

Node Expressions::built_in(const Type& type, int depth, bool uniform) {
  const Operation* chosen = nullptr;
  do {
    chosen = &draft_.random.pick(integer_operations());
  } while (!chosen->is_function() || chosen->role != Operation::Role::total);
  Nodes operands;
  while (operands.size() < chosen->arity) operands.push_back(value(type, depth, uniform));
  return operation(chosen->name, operands);
}

// A compiler folds a negation into the operation that follows it.
Nodes Expressions::float_operands(std::size_t count, const Type& type, int depth, bool uniform) {
  Nodes operands;
  while (operands.size() < count) {
    const Node operand = value(type, depth, uniform);
    operands.push_back(draft_.chance(policy::negated_operand) ? operation("-", {operand})
                                                              : operand);
  }
  return operands;
}

Node Expressions::float_operator(const Type& type, int depth, bool uniform) {
  constexpr std::array names{"+", "-", "*"};
  const char* name = draft_.random.pick(names);
  return operation(name, float_operands(2, type, depth, uniform));
}

Node Expressions::float_built_in(const Type& type, int depth, bool uniform) {
  const std::span functions = operations().subspan(integer_operations().size());
  const Operation& chosen = draft_.chance(policy::fma_not_other_function)
                                ? operation_named("fma", 3)
                                : draft_.random.pick(functions);
  return operation(chosen.name, float_operands(chosen.arity, type, depth, uniform));
}

Node Expressions::comparison(const Type& type, int depth, bool uniform) {
  constexpr std::array names{"<", "<", "<=", ">", ">", ">=", "==", "!="};
  const char* name = draft_.random.pick(names);
  return operation(name, {value(type, depth, uniform), value(type, depth - 1, uniform)});
}

Type Expressions::promoted_type() {
  const Type type = draft_.number_type();
  return type.is_promoted() ? int_type() : type;
}

Node Expressions::condition(int depth, bool uniform) {
  if (depth > 0 && draft_.chance(policy::logical_condition)) {
    if (draft_.chance(policy::logical_not)) return operation("!", {condition(depth - 1, uniform)});
    const char* name = draft_.chance(policy::and_not_or) ? "&&" : "||";
    return operation(name, {condition(depth - 1, uniform), condition(depth - 1, uniform)});
  }
  // Two random words are hardly ever equal, but their low bits often are.
  if (draft_.chance(policy::test_low_bits)) {
    const char* name = draft_.chance(policy::equal_not_unequal) ? "==" : "!=";
    const std::size_t count = draft_.random.between(2, 3);
    const Node bits = modulo(value(uint_type(), depth - 1, uniform), count);
    return operation(name, {bits, uint_constant(draft_.random.below(count))});
  }
  Node test = comparison(promoted_type(), depth - 1, uniform);
  return test.type.is_vector()
             ? operation(draft_.chance(policy::any_not_all) ? "any" : "all", {test})
             : test;
}

Node Expressions::below(std::size_t count, bool uniform) {
  if (count == 1 || nesting_ > 1 || draft_.chance(policy::constant_index))
    return uint_constant(draft_.random.below(count));
  ++nesting_;
  const Node index = leaf(uint_type(), uniform);
  --nesting_;
  return modulo(index, count);
}

Node Expressions::adapt(Node value, const Type& type) {
  if (value.type.is_vector() &&
      (value.type.count != type.count || draft_.chance(policy::needless_swizzle))) {
    std::vector<std::size_t> lanes(type.count);
    for (std::size_t& lane : lanes) lane = draft_.random.below(value.type.count);
    value = swizzle(value, lanes);
  }
  if (value.type.is_integer() && type.is_float()) {
    const Type words = Type::number(ScalarType::uint32, value.type.count);
    value = operation("%", {converted(value, words), constant(words, draft_.random.between(3, 9))});
  }
  if (value.type.scalar != type.scalar && type.is_integer() && draft_.chance(draft_.mix.built_ins))
    value = cast(value, Type::number(type.scalar, value.type.count), "sat");
  return converted(value, type);
}

Node Expressions::distinct_lanes(const Node& vector) {
  std::vector<std::size_t> lanes(vector.type.count);
  std::iota(lanes.begin(), lanes.end(), 0);
  draft_.random.shuffle(std::span(lanes));
  lanes.resize(std::min<std::size_t>(lanes.size(), draft_.random.between(1, 4)));
  return swizzle(vector, lanes);
}

std::optional<Place> Expressions::find_place(const PlaceTest& usable, const TypeTest& wanted,
                                             bool uniform) {
  std::vector<const Place*> found;
  for (const Place& place : variables) {
    if (usable(place) && (place.is_uniform || !uniform) && has_part(place.node.type, wanted))
      found.push_back(&place);
  }
  if (found.empty()) return std::nullopt;
  // The later of two draws, so that what was just declared gets used.
  const std::size_t first = draft_.random.below(found.size());
  return part_of(*found[std::max(first, draft_.random.below(found.size()))], wanted, uniform);
}

Place Expressions::part_of(Place place, const TypeTest& wanted, bool uniform) {
  const Type type = place.node.type;
  std::vector<std::size_t> candidates;
  for (std::size_t part = 0; part < type.parts.size(); ++part) {
    if (has_part(type.parts[part], wanted)) candidates.push_back(part);
  }
  if (candidates.empty() ||
      (type.kind != Type::Kind::pointer && wanted(type) && draft_.chance(policy::whole_not_part)))
    return place;
  // A pointer into a union would break the aliasing rules, and one into a packed struct could be
  // misaligned.
  place.is_addressable &= type.kind != Type::Kind::union_of && !type.is_packed;
  place.node = type.is_indexed() ? element({place.node, below(type.count, uniform)})
                                 : member(place.node, draft_.random.pick(candidates));
  return part_of(place, wanted, uniform);
}

std::optional<Node> Expressions::pointer(const std::optional<Type>& type, std::size_t among) {
  const auto pointer_to = [](const Place& place, const Type& target) {
    const bool decays = target.kind == Type::Kind::array;
    return Type::pointer(decays ? target.parts[0] : target, place.space, decays ? target.count : 1,
                         !place.is_writable);
  };
  const std::optional<Place> place = find_place(
      [&](const Place& each) {
        return each.is_addressable && static_cast<std::size_t>(&each - variables.data()) < among &&
               (!type || (each.space == type->space && each.is_writable != type->read_only));
      },
      [&](const Type& target) {
        const Type part = pointer_to({}, target);
        return type ? part.parts == type->parts && part.count == type->count
                    : part.parts[0].kind != Type::Kind::array && !target.holds_pointer();
      });
  if (!place || !place->is_addressable) return std::nullopt;
  return address_of(place->node, pointer_to(*place, place->node.type));
}

Place place_behind(const Node& pointer) {
  return {.node = variable(pointer.name, pointer.type),
          .space = pointer.type.space,
          .is_writable = !pointer.type.read_only,
          .is_addressable = true};
}

Nodes parts_of(const Node& place) {
  const Type& type = place.type;
  if (type.kind == Type::Kind::union_of) return {member(place, 0)};
  Nodes parts;
  for (std::size_t at = 0; at < (type.is_record() ? type.parts.size() : type.count); ++at) {
    if (type.is_record()) parts.push_back(member(place, at));
    if (type.is_vector()) parts.push_back(swizzle(place, {at}));
    if (type.is_indexed()) parts.push_back(element({place, uint_constant(at)}));
  }
  return parts;
}

Node checksum_of(const Node& place) {
  Nodes words;
  add_words(place, words);
  return hash_words(words);
}

}  // namespace clproof::driver::generator
