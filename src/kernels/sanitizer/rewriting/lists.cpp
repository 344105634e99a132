#include "kernels/sanitizer/rewriting/rewriter.hpp"

#include <fmt/core.h>

#include <algorithm>

// The lists that initialise vectors, arrays and structs.

namespace clproof::kernels::sanitizer {
namespace {

bool is_scalar(const Type& type) { return !type.is_aggregate() && !type.is(Type::Kind::vector); }

// What each item sets, until braces are left out or a designator is more than a member's name.
std::vector<Type::Field> fields_set_by(const Node& list) {
  const Type& type = list.type();
  std::vector<Type::Field> fields;
  std::size_t index = 0;
  for (const Node& item : list.children) {
    const Type& given = (item.is(Node::Kind::designated) ? item[0] : item).type();
    if (item.is(Node::Kind::designated)) {
      index = std::ranges::find(type.fields, item.name, &Type::Field::name) - type.fields.begin();
      if (index == type.fields.size()) break;
    }
    if (type.is(Type::Kind::record) && index >= type.fields.size()) break;
    Type::Field field = type.is(Type::Kind::record)
                            ? type.fields[index]
                            : Type::Field{index * type.element.type->bytes, type.element.type};
    const bool is_run = type.is(Type::Kind::vector) && given.is(Type::Kind::vector);
    if (is_run) field.type = &given;
    if (field.type->spelling != given.spelling && !(is_scalar(*field.type) && is_scalar(given)))
      break;
    index += is_run ? given.length : 1;
    fields.push_back(field);
  }
  return fields;
}

}  // namespace

// `offset` is where the list lies in the outermost one, if that is known.
Rewriter::Value Rewriter::list(const Node& node, Text taint, const Shape& whole,
                               std::optional<std::size_t> offset) {
  if (is_scalar(node.type())) return spliced(node, taint);
  const std::vector<Type::Field> fields = offset ? fields_set_by(node) : std::vector<Type::Field>();
  return {splice(node, [&](const Node& item) {
    std::optional<Type::Field> field;
    if (const std::size_t index = &item - node.children.data(); index < fields.size())
      field = {*offset + fields[index].offset, fields[index].type};
    const auto rewrite = [&](const Node& inner) { return list_item(inner, taint, whole, field); };
    return item.is(Node::Kind::designated) ? splice(item, rewrite) : rewrite(item);
  })};
}

std::string Rewriter::list_item(const Node& item, Text taint, const Shape& whole,
                                const std::optional<Type::Field>& field) {
  if (item.is_constant || is_unchecked(item.type())) return value(item, "").text;
  if (item.is(Node::Kind::list))
    return list(item, taint, whole, field ? std::optional(field->offset) : std::nullopt).text;
  const bool points = item.type().is(Type::Kind::pointer);
  if (item.type().is(Type::Kind::array) || (!points && taint.empty())) return value(item, "").text;
  std::string setup;
  const Value held = hold(item, setup);
  if (points) setup += remember(held, item.type());
  if (field && held.taint != "0") {
    const Shape own = Shape::of(*field->type);
    // A partly set struct is common, and coarser lanes would spoil the parts that are set.
    const std::string followed =
        field->type->is_aggregate() &&
                (own.lane_bytes != whole.lane_bytes || field->offset % whole.lane_bytes != 0)
            ? fmt::format("(({0} & {1}) == {1} ? {0} : 0)", held.taint, own.lanes)
            : held.taint;
    setup += pass_on(copied_taint(followed, {own, 0}, {whole, field->offset}, own.bytes), taint);
  } else if (!item.type().is_aggregate()) {
    // A value that cannot be followed any further is judged here.
    setup += use(item, held.taint, "initialiser");
  }
  return after(setup, held.text);
}

}  // namespace clproof::kernels::sanitizer
