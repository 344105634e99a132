#include "driver/generator/expressions.hpp"

#include <algorithm>

namespace clproof::driver::generator {
namespace {

bool has_part(const Type& type, const TypeTest& wanted) {
  return (type.kind != Type::Kind::pointer && wanted(type)) ||
         std::any_of(type.parts.begin(), type.parts.end(),
                     [&](const Type& part) { return has_part(part, wanted); });
}

void add_words(const Node& place, Nodes& words) {
  const Type& type = place.type;
  if (!type.is_integer() || type.is_vector()) {
    for (const Node& part : parts_of(place)) add_words(part, words);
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
  // A pointer into a union would break the aliasing rules.
  place.is_addressable &= type.kind != Type::Kind::union_of;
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
                    : part.parts[0].kind != Type::Kind::array;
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
