#include "driver/generator/writer.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace clproof::driver::generator {
namespace {

constexpr int deepest_statement = 5;
constexpr int deepest_loop = 3;

bool is_own_variable(const Place& place) { return place.is_writable && !place.is_uniform; }

// Signed integers could overflow, and so could two ushorts that are multiplied as ints.
std::string compound_for(const Type& type, Draft& draft) {
  constexpr std::array names{"^", "+", "+", "-"};
  return is_signed_integer(type.scalar) ? "^" : draft.pick(names);
}

}  // namespace

Nodes Writer::statements(int count, Flow flow) {
  const std::size_t outer = variables().size();
  ++flow.depth;
  Nodes made;
  do {
    add_statement(made, flow);
  } while (--count > 0 && draft_.budget > 0);
  // Or its own variables would be dead code.
  for (std::size_t own = outer; own < variables().size();) {
    const Place place = variables().back();
    variables().pop_back();
    if (place.is_writable && place.node.type.kind != Type::Kind::pointer)
      made.push_back(accumulation(checksum_of(place.node)));
  }
  return made;
}

void Writer::add_statement(Nodes& to, const Flow& flow) {
  enum Choice {
    to_assign,
    to_declare,
    to_branch,
    to_loop,
    to_switch,
    to_jump,
    to_call,
    to_point,
    to_exchange
  };
  const Mix& mix = draft_.mix;
  flow_ = flow;
  // Where barriers are the subject, code that can have none stays flat.
  const bool is_aside = mix.exchanges > 10 && !flow.is_uniform;
  const int nests = --draft_.budget > 0 && flow.depth < deepest_statement && !is_aside ? 1 : 0;
  const bool may_jump = flow.may_break || flow.may_continue || flow.may_return;
  switch (draft_.weighted({10, 2 * nests, mix.branches * nests,
                           flow.loops < deepest_loop ? mix.loops * nests : 0, mix.switches * nests,
                           may_jump ? mix.jumps : 0, is_pure_ ? 0 : mix.procedures * nests,
                           mix.pointers, flow.is_uniform && !boards_.empty() ? mix.exchanges : 0,
                           counters_.empty() ? 0 : mix.atomics})) {
    case to_assign:
      return to.push_back(assignment(flow));
    case to_declare:
      return to.push_back(declaration(draft_.object_type()));
    case to_branch:
      return to.push_back(if_statement(flow));
    case to_loop:
      return append(to, loop(flow));
    case to_switch:
      return to.push_back(switch_statement(flow));
    case to_jump:
      return to.push_back(jump(flow));
    case to_call:
      return to.push_back(procedure_call(flow));
    case to_point:
      return to.push_back(pointer_statement());
    case to_exchange:
      return append(to, exchange(flow));
    default:
      return to.push_back(atomic(Counters(draft_.pick(counters_))));
  }
}

Node Writer::declaration(const Type& type, bool uniform) {
  const std::string name = draft_.name(uniform ? "u" : "v");
  Node node = declare(name, type, {values_.value(type, 1, uniform)});
  variables().push_back({.node = variable(name, type),
                         .is_writable = true,
                         .is_uniform = uniform,
                         .is_addressable = !uniform});
  return node;
}

// Every function starts with a variable that this can find.
Place Writer::integer_target() {
  return values_.places.find(is_own_variable, &Type::is_integer).value();
}

Node Writer::assignment(const Flow& flow) {
  std::optional<Place> target;
  if (flow.is_uniform && draft_.chance(20))
    target = values_.places.find(&Place::is_writable, &Type::is_integer, true);
  if (!target && draft_.chance(draft_.mix.aggregates))
    target = values_.places.find(is_own_variable, &Type::is_record);
  if (!target) target = integer_target();

  Node place = target->node;
  if (place.type.is_vector() && draft_.chance(30)) place = values_.distinct_lanes(place);
  if (place.type.is_record() && draft_.chance(60)) return update(place);
  const Node value = values_.value(place.type, target->is_uniform);
  // Mostly compound, so that what was computed before still shows.
  const bool is_plain = place.type.is_record() || draft_.chance(20);
  return assign({place, value}, is_plain ? "" : compound_for(place.type, draft_));
}

Node Writer::update(const Node& state) {
  const std::optional<Node> made =
      draft_.chance(draft_.mix.calls) ? call(state.type, true, flow_, state) : std::nullopt;
  return assign({state, made ? *made : values_.successor(state)});
}

Node Writer::accumulation(const Node& value) {
  const Node place = integer_target().node;
  const Node adapted = values_.adapt(value, place.type);
  return assign({place, adapted}, compound_for(place.type, draft_));
}

Node Writer::pointer_statement() {
  // A pointer may be given only what was declared before it, which lasts as long.
  const std::size_t at = draft_.random.below(variables().size());
  const Node old = variables()[at].node;
  const bool moves = old.type.kind == Type::Kind::pointer && variables()[at].is_addressable &&
                     old.kind == Kind::variable;
  const std::size_t among = moves ? at : SIZE_MAX;
  std::optional<Node> pointer =
      values_.places.pointer(moves ? std::optional(old.type) : std::nullopt, among);
  if (!pointer) return assignment(flow_);

  Type type = pointer->type;
  if (const std::optional<Node> other = values_.places.pointer(type, among))
    pointer = Node{Kind::conditional, type, "", 0, {values_.condition(1, false), *pointer, *other}};
  if (moves) return assign({old, *pointer});
  // Any object may be reached as bytes, but a vector of three has some that are unspecified.
  const Type target = type.parts[0];
  const bool as_bytes = target.is_integer() && target.count != 3 && draft_.chance(25);
  if (as_bytes) {
    type.parts = {Type::integer(ScalarType::uint8)};
    type.count *= target.size();
    pointer = Node{Kind::convert, type, "", 0, {*pointer}};
  }
  Node node = declare(draft_.name("p"), type, {*pointer});
  variables().push_back(place_behind(node));
  return node;
}

Node Writer::if_statement(const Flow& flow) {
  const bool uniform = flow.is_uniform && draft_.chance(85);
  const Flow inner = uniform ? flow : flow.diverging();
  const Node condition = values_.condition(draft_.mix.depth, uniform);
  const Nodes then = nested(inner);
  return branch(condition, then, draft_.chance(40) ? nested(inner) : Nodes());
}

Nodes Writer::loop(Flow flow) {
  const bool uniform = flow.is_uniform ? draft_.chance(85) : draft_.chance(60);
  if (!uniform) flow = flow.diverging();
  flow.may_break = flow.may_continue = true;
  ++flow.loops;

  const Node counter = variable(draft_.name("i"), draft_.chance(30) ? int_type() : uint_type());
  const Node zero = constant(counter.type, 0);
  const Node one = constant(counter.type, 1);
  const Node trips = converted(trip_count(uniform), counter.type);
  variables().push_back({.node = counter, .is_uniform = uniform && flow.is_uniform});
  Nodes body = flow.loops == 1 && draft_.chance(4 * draft_.mix.loops) ? loop(flow) : nested(flow);
  variables().pop_back();

  const bool downward = draft_.chance(25);
  const Node start = declare(counter.name, counter.type, {downward ? trips : zero});
  const Node test = downward ? operation(">", {counter, zero}) : operation("<", {counter, trips});
  const Node step = assign({counter, one}, downward ? "-" : "+");
  if (draft_.chance(75)) return {{Kind::loop, {}, "for", 0, {start, test, step, block(body)}}};
  // First, so that `continue` cannot pass it.
  body.insert(body.begin(), step);
  const char* form = !downward && draft_.chance(50) ? "do" : "while";
  return {start, {Kind::loop, {}, form, 0, {block({}), test, block({}), block(body)}}};
}

// Known to the compiler, or bounded, or neither. That decides how it unrolls the loop.
Node Writer::trip_count(bool uniform) {
  constexpr std::size_t most = 4;
  const std::size_t form = draft_.weighted({3, uniform && is_kernel_ ? 4 : 0, 2});
  if (form == 0) return uint_constant(draft_.random.between(2, most));
  if (form == 1) return small_input();
  return operation("%", {values_.value(uint_type(), 0, uniform), uint_constant(most + 1)});
}

Node Writer::switch_statement(Flow flow) {
  const bool uniform = flow.is_uniform && draft_.chance(80);
  if (!uniform) flow = flow.diverging();
  flow.may_break = true;

  std::vector<std::size_t> labels(draft_.random.between(2, 6));
  Node node{Kind::switch_on};
  node.children.push_back(
      operation("%", {values_.value(uint_type(), 1, uniform), uint_constant(labels.size())}));
  std::iota(labels.begin(), labels.end(), 0);
  draft_.random.shuffle(std::span(labels));
  const std::size_t default_label = draft_.random.below(2 * labels.size());
  labels.resize(std::min<std::size_t>(labels.size(), draft_.random.between(2, 4)));
  for (const std::size_t label : labels) {
    Nodes body = statements(1, flow);
    if (draft_.chance(70)) body.push_back({Kind::jump, {}, "break"});
    node.children.push_back(
        {Kind::label, {}, label == default_label ? "default" : "case", label, body});
  }
  return node;
}

Node Writer::jump(const Flow& flow) {
  const Node condition = values_.condition(draft_.mix.depth, flow.is_uniform);
  const std::size_t kind =
      draft_.weighted({flow.may_break ? 4 : 0, flow.may_continue ? 3 : 0, flow.may_return ? 1 : 0});
  if (kind < 2) return branch(condition, {{Kind::jump, {}, kind == 0 ? "break" : "continue"}});
  // Most work-items should get to the kernel's end, where all its variables are judged.
  const Node rarely =
      is_kernel_ ? operation("&&", {condition, values_.condition(1, flow.is_uniform)}) : condition;
  return branch(rarely, leaving());
}

}  // namespace clproof::driver::generator
