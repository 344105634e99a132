#include "driver/generator/draft.hpp"

#include <numeric>

namespace clproof::driver::generator {

Draft::Draft(const Family& family, Random source)
    : random(source), mix(family.vary(random)), budget(mix.statements) {
  // Few record types, so that values of one type meet often.
  for (int count = mix.aggregates > 0 ? random.between(1, 3) : 0; count > 0; --count) {
    const Type record = chance(policy::record_is_union) ? new_union() : new_struct();
    records_.push_back(record);
  }
}

std::size_t Draft::weighted(std::span<const int> weights) {
  int left = random.between(0, std::accumulate(weights.begin(), weights.end(), 0) - 1);
  std::size_t chosen = 0;
  while ((left -= weights[chosen]) >= 0) ++chosen;
  return chosen;
}

ScalarType Draft::scalar_type() {
  if (chance_if_any(mix.floats))
    return chance(policy::other_float_not_float) ? mix.other_float : ScalarType::float32;
  if (chance(mix.other_integers)) return random.pick(integer_types);
  return chance(policy::int_not_uint) ? ScalarType::int32 : ScalarType::uint32;
}

Type Draft::number_type() {
  constexpr std::array<std::size_t, 8> widths{2, 2, 3, 3, 4, 4, 8, 16};
  const ScalarType scalar = scalar_type();
  if (chance_if_any(mix.short_vectors)) return Type::number(scalar, random.between(2, 4));
  return Type::number(scalar, chance(mix.vectors) ? random.pick(widths) : 1);
}

Type Draft::value_type() {
  return !records_.empty() && chance(mix.aggregates) ? random.pick(records_) : number_type();
}

Type Draft::object_type() {
  Type type = value_type();
  // Larger ones only slow the compiler.
  constexpr std::size_t max_element_bytes = 24;
  while (type.size() <= max_element_bytes && chance(mix.aggregates / policy::array_divisor))
    type = Type::array(type, random.between(2, 4));
  return type;
}

Type Draft::new_struct() {
  Type type{.kind = Type::Kind::structure, .name = name("S")};
  constexpr std::size_t max_struct_bytes = max_value_bytes / 2;
  // Compilers keep a small plain struct in registers, and others in memory.
  // An array in a packed struct could be misaligned, so that is plain too.
  type.is_packed = chance_if_any(mix.packed);
  const bool is_plain = type.is_packed || chance(policy::plain_struct);
  for (int count = is_plain ? random.between(2, 3) : random.between(1, 4); count > 0; --count) {
    type.parts.push_back(is_plain ? Type::number(scalar_type()) : object_type());
    if (type.size() > max_struct_bytes) type.parts.pop_back();
  }
  if (type.parts.empty()) type.parts.push_back(uint_type());
  return type;
}

// Each member fills the union, and no two have the same element type. So no byte is ever
// unspecified, and two values of one type overlap exactly or not at all.
Type Draft::new_union() {
  Type type{.kind = Type::Kind::union_of, .name = name("U")};
  const std::size_t bytes = chance(policy::union_of_8_bytes) ? 8 : 16;
  std::array scalars = integer_types;
  random.shuffle(std::span<ScalarType>(scalars));
  for (const ScalarType scalar : std::span(scalars).first(random.between(2, 3))) {
    const std::size_t count = bytes / size_of(scalar);
    type.parts.push_back(count == 1 || chance(policy::union_member_is_vector)
                             ? Type::number(scalar, count)
                             : Type::array(Type::number(scalar), count));
  }
  return type;
}

Node Draft::literal(const Type& type) {
  if (!type.is_number() ||
      (type.is_vector() && type.count <= 4 && chance(policy::literal_lane_by_lane))) {
    Node whole{Kind::compose, type};
    std::size_t parts = type.is_record() ? type.parts.size() : type.count;
    if (type.kind == Type::Kind::union_of) parts = 1;
    for (std::size_t part = 0; part < parts; ++part) {
      whole.children.push_back(literal(type.is_number() ? Type::number(type.scalar)
                                                        : type.parts[type.is_record() ? part : 0]));
    }
    return whole;
  }
  if (type.is_float()) {
    const Real whole = random.between(-4, 6);
    return float_constant(type, chance(policy::float_literal_has_fraction) ? whole / 4 : whole);
  }
  const std::uint64_t near = random.between(-1, 1);
  switch (weighted(policy::literal_kinds)) {
    case 0:
      return constant(type, random.between(0, 9));
    case 1:
      return constant(type,
                      near + (chance(policy::literal_near_sign_bit) ? sign_bit(type.scalar) : -1));
    case 2:
      return constant(type, near + (1ULL << random.below(bit_count(type.scalar))));
    default:
      return constant(type, random.bits());
  }
}

}  // namespace clproof::driver::generator
