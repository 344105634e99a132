#include "core/base/text.hpp"
#include "kernels/sanitizer/rewriting/rewriter.hpp"

#include <fmt/core.h>

#include <numeric>

// Reading and writing variables and memory.

namespace clproof::kernels::sanitizer {
namespace {

bool is_array_or_vector(const Node& node) {
  return node.type().is(Type::Kind::array) || node.type().is(Type::Kind::vector);
}

// A subscript's base, without the conversion that makes an array a pointer, and its index.
std::pair<const Node&, const Node&> operands_of(const Node& subscript) {
  const bool is_reversed = subscript[0].type().is(Type::Kind::integer);
  const Node& base = subscript[is_reversed ? 1 : 0];
  const bool decays = base.is(Node::Kind::conversion) && base[0].type().is(Type::Kind::array);
  return {decays ? base[0] : base, subscript[is_reversed ? 0 : 1]};
}

std::string action_of(unsigned how, std::size_t bytes) {
  const bool writes = (how & clp_writes) != 0;
  const char* verb = !writes ? "read" : (how & clp_reads) != 0 ? "update" : "write";
  const char* manner = (how & clp_is_atomic) != 0 ? "atomic "
                       : (how & clp_is_copy) != 0 ? "asynchronous "
                                                  : "";
  return fmt::format("{}{} of {}", manner, verb, count_of(bytes, "byte"));
}

std::string sink_for(unsigned space, bool writes) {
  if (space == clp_constant) return "clp_constant_sink";
  if (space == clp_private)
    return writes ? "clp->private_sink + CLP_PRIVATE_SINK_BYTES" : "clp->private_sink";
  if (space == clp_local)
    return writes ? "clp->local_sink + CLP_LOCAL_SINK_BYTES" : "clp->local_sink";
  return writes ? "clp->global_sink + CLP_SINK_BYTES" : "clp->global_sink";
}

std::string bytes_at(const std::string& pointer, unsigned space) {
  return fmt::format("(uchar {}*)({})", keyword_of(space), pointer);
}

}  // namespace

// Constant memory is not part of the generic address space.
std::string Rewriter::address_of(Text pointer, unsigned space) {
  return fmt::format("{}({})", space == clp_constant ? "(ulong)(size_t)" : "CLP_ADDRESS", pointer);
}

bool Rewriter::is_place(const Node& node) {
  switch (node.kind) {
    case Node::Kind::parentheses:
      return is_place(node[0]);
    case Node::Kind::reference:
      return variable_of(node).storage == Variable::Storage::in_memory;
    case Node::Kind::prefix:
      return node.name == "*";
    case Node::Kind::member:
      return node[0].type().is(Type::Kind::pointer) || is_place(node[0]);
    case Node::Kind::subscript:
      return !node[0].type().is(Type::Kind::vector) || is_place(node[0]);
    default:
      return false;
  }
}

Rewriter::Place Rewriter::pointee_of(const Node& pointer, std::string& setup, bool guarded) {
  const Value held = hold(pointer, setup, guarded);
  setup += use(pointer, held.taint, "dereference");
  const Qualified& pointee = pointer.type().element;
  return {held, pointee.space, pointee.is_volatile, pointee.type->alignment,
          pointee.type->alignment};
}

Rewriter::Place Rewriter::element_of(const Node& node, std::string& setup) {
  const auto [base, index] = operands_of(node);
  const bool has_length = is_array_or_vector(base) && is_place(base);
  Place place = has_length ? place_of(base, setup)
                           : pointee_of(node[&index == node.children.data() ? 1 : 0], setup);
  const Value held = hold(index, setup);
  setup += use(index, held.taint, "subscript");
  // An array of one at the end of a struct often stands for a longer one.
  const bool is_open = !place.is_inside && base.type().length <= 1;
  if (has_length && !is_open) place.indices.push_back({&node, held.text});
  place.offset += fmt::format(" + (ulong){} * {}", held.text, node.type().bytes);
  place.alignment = std::gcd(place.alignment, node.type().bytes);
  return place;
}

Rewriter::Place Rewriter::place_of(const Node& node, std::string& setup) {
  if (node.is(Node::Kind::parentheses)) return place_of(node[0], setup);
  if (node.is(Node::Kind::prefix)) return pointee_of(node[0], setup);
  if (node.is(Node::Kind::subscript)) return element_of(node, setup);
  if (node.is(Node::Kind::reference)) {
    const Variable& variable = variable_of(node);
    const Qualified& declared = variable.declaration->declared;
    return {.pointer = {"&" + node.name, variable.object, variable.aliases},
            .space = declared.space,
            .is_volatile = declared.is_volatile,
            .alignment = declared.type->alignment,
            .is_inside = true};
  }
  const bool is_arrow = node[0].type().is(Type::Kind::pointer);
  Place place = is_arrow ? pointee_of(node[0], setup) : place_of(node[0], setup);
  // The compiler must not assume that members of different types are different memory.
  place.is_volatile |= node.declared.is_volatile ||
                       (is_arrow ? *node[0].type().element.type : node[0].type()).has_union;
  place.offset += fmt::format(" + {}", node.offset);
  place.alignment = std::gcd(place.alignment, node.offset);
  return place;
}

Rewriter::Place Rewriter::object_at(const Node& pointer, std::string& setup) {
  const Node& inner = unwrapped(pointer);
  const bool is_address = inner.is(Node::Kind::prefix) && inner.name == "&" && is_place(inner[0]);
  return is_address ? place_of(inner[0], setup) : pointee_of(pointer, setup);
}

Rewriter::Value Rewriter::pointer_to(const Node& node, const Type& pointee) {
  std::string setup;
  const Place place = place_of(node, setup);
  const std::string text =
      fmt::format("(({})({} + ({})))", pointer_spelling(pointee, keyword_of(place.space)),
                  bytes_at(place.pointer.text, place.space), place.offset);
  return {after(setup, text), place.pointer.object, place.pointer.aliases};
}

std::string Rewriter::object_of(const Place& place, Text how) {
  if (place.is_inside) return place.pointer.object;
  return fmt::format("clp_find(clp, {}, {} + {}, {}, {})", place.pointer.object,
                     address_of(place.pointer.text, place.space), place.offset, how, place.space);
}

std::string Rewriter::reach(const Place& place, const Access& access, std::string& setup) {
  Shape shape = access.shape;
  shape.unit = std::min(shape.unit, place.alignment);
  const bool shows_value = kernel_.reports && !access.value.empty() && place.space != clp_private;
  const unsigned how = access.how | (place.is_inside ? clp_is_inside : 0) |
                       (shows_value ? clp_shows_value : 0) |
                       (access.type->is_aggregate() ? clp_is_of_struct : 0);
  const std::size_t touched = access.type->is(Type::Kind::vector)
                                  ? std::popcount(shape.lanes) * shape.lane_bytes
                                  : shape.bytes;
  const Site described{
      .action = action_of(how, touched), .how = how, .alignment = place.required_alignment};
  const std::size_t site = new_site(*access.node, described);
  facts_.accesses.push_back(
      {site, how, place.space, place.pointer.aliases, interval_, shape, place.required_alignment});
  frame_->global_accesses += place.space == clp_global || place.space == clp_generic ? 1 : 0;
  frame_->uses_local_memory |= place.space == clp_local || place.space == clp_generic;

  const std::string object = new_name("o");
  setup += fmt::format("const clp_object {} = {};", object,
                       object_of(place, ProgramFacts::how_of(site)));
  std::string is_valid = "true";
  for (const auto& [subscript, index] : place.indices) {
    const Node& array = operands_of(*subscript).first;
    const std::size_t own =
        new_site(*subscript, {.action = described.action, .subject = text_of(array)});
    is_valid += fmt::format(" & clp_index({}, {}.id, {}, {})", check_at(own), object, index,
                            array.type().length);
  }
  const std::string start =
      place.is_inside
          ? "0"
          : fmt::format("{} - {}.base", address_of(place.pointer.text, place.space), object);

  const std::string check = fmt::format(
      "clp_access({}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, &{}, {})", check_at(site),
      object, start, place.offset, place.required_alignment, is_valid, ProgramFacts::how_of(site),
      place.space, ProgramFacts::grain_of(place.pointer.aliases), shape.bytes, shape.unit,
      shape.lane_bytes, shape.lanes, access.taint,
      shows_value ? bytes_at("&" + access.value, clp_private) : "0");

  const bool is_packed = place.alignment < access.type->alignment;
  const std::string pointer = new_name("p");
  const std::string pointee = is_packed ? new_name("packed") : access.type->spelling;
  if (is_packed)
    setup += fmt::format("typedef struct __attribute__((packed)) {{ {} value; }} {};",
                         access.type->spelling, pointee);
  setup += fmt::format("{0} {1}{2}* {3} = (void {1}*)({4} ? {5} + ({6}) : {7});", pointee,
                       keyword_of(place.space), place.is_volatile ? " volatile" : "", pointer,
                       check, bytes_at(place.pointer.text, place.space), place.offset,
                       bytes_at(sink_for(place.space, (how & clp_writes) != 0), place.space));
  return is_packed ? pointer + "->value" : pointer + "[0]";
}

std::string Rewriter::remember(const Value& pointer, const Type& type) {
  facts_.aliases.join(pointer.aliases, facts_.lost);
  return fmt::format("clp_remember(clp, {}, {});", address_of(pointer.text, type.element.space),
                     pointer.object);
}

Rewriter::Value Rewriter::recall(Text pointer, const Type& type, std::string& setup) {
  const std::string object = new_local("clp_object", "o", "clp_no_object(clp_null_id)");
  setup +=
      fmt::format("{} = clp_recall(clp, {});", object, address_of(pointer, type.element.space));
  return {pointer, object, facts_.lost};
}

std::optional<Rewriter::Target> Rewriter::target_of(const Node& node, std::string& setup) {
  if (node.is(Node::Kind::parentheses)) return target_of(node[0], setup);
  if (is_place(node)) return Target{&node, &node.type(), nullptr, place_of(node, setup)};
  if (node.is(Node::Kind::reference)) return Target{&node, &node.type(), &variable_of(node)};
  if (!node.is(Node::Kind::swizzle)) return std::nullopt;
  const Type& base = node[0].type();
  std::optional<Target> target =
      base.is(Type::Kind::pointer)
          ? Target{&node, base.element.type, nullptr, pointee_of(node[0], setup)}
          : target_of(node[0], setup);
  if (!target) return std::nullopt;
  target->swizzle = target->swizzle.value_or(Swizzle::run(0, target->type->length)).then(node.name);
  target->suffix += '.' + node.name;
  return target;
}

Rewriter::Access Rewriter::access_to(const Target& target, unsigned how, Text own_taint,
                                     std::string& setup) {
  Access access{target.node, how, target.type, Shape::of(*target.type), new_name("t")};
  std::string taint = own_taint;
  if (target.swizzle) {
    access.shape.lanes &= target.swizzle->mask();
    if (taint != "0") taint = fmt::format("clp_scatter({}, {})", taint, target.swizzle->text());
  } else if (!kernel_.reports) {
    // Only the reporting build has to tell the lanes of a vector or a struct apart.
    access.shape.unit = target.type->alignment;
  }
  setup += fmt::format("uint {} = {};", access.taint, taint);
  return access;
}

std::string Rewriter::taint_in(const Target& target, Text whole) {
  if (whole.empty()) return "0";
  std::string taint =
      target.swizzle ? fmt::format("clp_gather({}, {})", whole, target.swizzle->text()) : whole;
  if (target.variable == nullptr || !target.variable->starts_undefined || !kernel_.reports)
    return taint;
  const std::size_t site =
      new_site(*target.node, {.action = "read", .variable = target.variable->id});
  return fmt::format("clp_read_at({}, {})", taint, site);
}

std::string Rewriter::set_taint(const Target& target, Text own_taint) {
  const std::string& taint = target.variable->taint;
  if (taint.empty()) return "";
  if (!target.swizzle) return fmt::format("{} = {};", taint, own_taint);
  return fmt::format("{0} = clp_either(clp_only({0}, {1}), clp_scatter({2}, {3}));", taint,
                     Shape::of(*target.type).lanes & ~target.swizzle->mask(), own_taint,
                     target.swizzle->text());
}

Rewriter::Value Rewriter::read(const Node& node, Text taint) {
  std::string setup;
  const std::optional<Target> target = target_of(node, setup);
  if (!target) return part_of_value(node, taint);
  if (const Variable* variable = target->variable) {
    const std::string own = pass_on(taint_in(*target, variable->taint), taint);
    return {after(own, target->node->name + target->suffix), variable->object, variable->aliases};
  }
  if (target->type->bytes == 0) return {after(setup, "(void)0")};
  const Access access = access_to(*target, clp_reads, "0", setup);
  const std::string text = reach(target->place, access, setup) + target->suffix;
  setup += pass_on(taint_in(*target, access.taint), taint);
  const Value pointer =
      node.type().is(Type::Kind::pointer) ? recall(text, node.type(), setup) : Value();
  return {after(setup, text), pointer.object, pointer.aliases};
}

Rewriter::Value Rewriter::assign(const Node& node, Text taint) {
  std::string setup;
  const Value right = hold(node[1], setup);
  const std::optional<Target> target = target_of(node[0], setup);
  if (!target) refuse(node, "this assignment");
  Value result{"", right.object, right.aliases};
  std::string left = target->node->name;
  if (const Variable* variable = target->variable) {
    setup += set_taint(*target, right.taint);
    if (!variable->object.empty()) {
      facts_.aliases.join(variable->aliases, right.aliases);
      setup += fmt::format("{} = {};", result.object = variable->object, right.object);
    }
  } else {
    Access access = access_to(*target, clp_writes, right.taint, setup);
    if (!target->swizzle) access.value = right.text;
    left = reach(target->place, access, setup);
    if (node.type().is(Type::Kind::pointer)) setup += remember(right, node.type());
  }
  setup += fmt::format("{}{} = {};", left, target->suffix, right.text);
  result.text = after(setup + pass_on(right.taint, taint), right.text);
  return result;
}

// A statement that applies a compound assignment, ++ or -- to a variable.
std::string Rewriter::apply(const Node& node, Text variable, Text operand) {
  const bool is_step = !node.is(Node::Kind::assignment);
  const std::string operation = node.name.substr(0, node.name.size() - 1);
  // Clang has converted the right operand to the type that the operation is made in.
  const Type& type = node[is_step ? 0 : 1].type();
  if (!node.type().is(Type::Kind::pointer) && needs_check(operation, type))
    return fmt::format("{} = {};", variable, checked(node, operation, type, variable, operand));
  return is_step ? variable + node.name + ';'
                 : fmt::format("{} {} {};", variable, node.name, operand);
}

Rewriter::Value Rewriter::update(const Node& node, Text taint) {
  std::string setup;
  const Value right = node.is(Node::Kind::assignment) ? hold(node[1], setup) : Value{"1"};
  const std::optional<Target> target = target_of(node[0], setup);
  if (!target) refuse(node, "this assignment");
  Value result;
  std::string left = target->node->name + target->suffix;
  if (const Variable* variable = target->variable) {
    result = {"", variable->object, variable->aliases};
    if (!variable->taint.empty()) {
      result.taint = new_name("t");
      setup += fmt::format("const uint {} = clp_either({}, {});", result.taint,
                           taint_in(*target, variable->taint), right.taint);
      setup += set_taint(*target, result.taint);
    }
  } else {
    const Access access = access_to(*target, clp_reads | clp_writes, right.taint, setup);
    left = reach(target->place, access, setup) + target->suffix;
    if (node.type().is(Type::Kind::pointer)) result = recall(left, node.type(), setup);
    result.taint = taint_in(*target, access.taint);
  }
  const std::string old = new_name("v");
  const std::string next = new_name("v");
  setup += fmt::format("{} {} = {}; {} {} = {};", node.type().spelling, old, left,
                       node.type().spelling, next, old);
  setup += apply(node, next, right.text) + fmt::format("{} = {};", left, next);
  if (target->variable == nullptr && !result.object.empty())
    setup += remember({next, result.object, result.aliases}, node.type());
  setup += pass_on(result.taint, taint);
  return {after(setup, node.is(Node::Kind::postfix) ? old : next), result.object, result.aliases};
}

}  // namespace clproof::kernels::sanitizer
