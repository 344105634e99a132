#include "driver/generator/writer.hpp"

#include <numeric>

namespace clproof::driver::generator {
namespace {

constexpr int max_statement_depth = 5;
constexpr int max_loop_depth = 3;

bool is_own_variable(const Place& place) { return place.is_writable && !place.is_uniform; }

// Signed integers could overflow, and so could two ushorts that are multiplied as ints.
std::string compound_for(const Type& type, Draft& draft) {
  constexpr std::array float_names{"+", "+", "+", "-", "*"};
  if (type.is_float()) return draft.random.pick(float_names);
  constexpr std::array names{"^", "+", "+", "-"};
  return is_signed_integer(type.scalar) ? "^" : draft.random.pick(names);
}

}  // namespace

Nodes Writer::statements(int count, Flow flow) {
  const std::size_t outer = variables().size();
  ++flow.depth;
  Nodes nodes;
  do {
    add_statement(nodes, flow);
  } while (--count > 0 && draft_.budget > 0);
  // The block's variables are added to an outer one, because they would otherwise be dead code.
  for (std::size_t own = outer; own < variables().size();) {
    const Place place = variables().back();
    variables().pop_back();
    if (place.is_writable && place.node.type.kind != Type::Kind::pointer)
      nodes.push_back(accumulation(checksum_of(place.node)));
  }
  return nodes;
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
    to_exchange,
    to_atomic,
    to_carry,
    to_exit
  };
  const Mix& mix = draft_.mix;
  flow_ = flow;
  // Where barriers are the subject, code that can have none stays flat.
  const bool stays_flat = mix.exchanges > 10 && !flow.is_uniform;
  const int may_nest =
      --draft_.budget > 0 && flow.depth < max_statement_depth && !stays_flat ? 1 : 0;
  const bool may_jump = flow.may_break || flow.may_continue || flow.may_return;
  switch (draft_.weighted(std::array{
      policy::assignment_weight, policy::declaration_weight * may_nest, mix.branches * may_nest,
      flow.loops < max_loop_depth ? mix.loops * may_nest : 0, mix.switches * may_nest,
      may_jump ? mix.jumps : 0, is_pure_ ? 0 : mix.procedures * may_nest, mix.pointers,
      flow.is_uniform && !shared_arrays_.empty() ? mix.exchanges : 0,
      counters_.empty() ? 0 : mix.atomics, flow.is_uniform ? mix.carries * may_nest : 0,
      is_kernel_ ? mix.exits : 0, flow.is_uniform ? mix.sub_groups : 0})) {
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
    case to_atomic:
      return to.push_back(atomic(Counters(draft_.random.pick(counters_))));
    case to_carry:
      return append(to, carry(flow));
    case to_exit:
      return append(to, untaken_exit(flow));
    default:
      return append(to, sub_group_statement());
  }
}

Node Writer::declaration(const Type& type, bool uniform) {
  const std::string name = draft_.name(uniform ? "u" : "v");
  Node node = declare(name, type, {expressions_.value(type, 1, uniform)});
  variables().push_back({.node = variable(name, type),
                         .is_writable = true,
                         .is_uniform = uniform,
                         .is_addressable = !uniform});
  return node;
}

Place Writer::number_target() {
  const std::optional<Place> place = expressions_.find_place(is_own_variable, &Type::is_number);
  return place ? *place : throw std::logic_error("a function has no variable");
}

Node Writer::assignment(const Flow& flow) {
  std::optional<Place> target;
  if (flow.is_uniform && draft_.chance(policy::uniform_target))
    target = expressions_.find_place(&Place::is_writable, &Type::is_number, true);
  if (!target && draft_.chance(draft_.mix.aggregates))
    target = expressions_.find_place(is_own_variable, &Type::is_record);
  if (!target) target = number_target();

  Node place = target->node;
  if (place.type.is_vector() && draft_.chance(policy::assign_some_lanes))
    place = expressions_.distinct_lanes(place);
  if (place.type.is_record() && draft_.chance(policy::update_record)) return update(place);
  const Node value = expressions_.value(place.type, target->is_uniform);
  // Mostly compound, so that what was computed before still shows.
  const bool is_plain = place.type.is_record() || draft_.chance(policy::plain_assignment);
  return assign({place, value}, is_plain ? "" : compound_for(place.type, draft_));
}

Node Writer::update(const Node& state) {
  const std::optional<Node> called =
      draft_.chance(draft_.mix.calls) ? call(state.type, true, flow_, state) : std::nullopt;
  return assign({state, called ? *called : expressions_.successor(state)});
}

Node Writer::accumulation(const Node& value) {
  const Node place = number_target().node;
  const Node adapted = expressions_.adapt(value, place.type);
  return assign({place, adapted}, compound_for(place.type, draft_));
}

Node Writer::pointer_statement() {
  // A pointer may be given only what was declared before it, which lasts as long.
  const std::size_t at = draft_.random.below(variables().size());
  const Node old = variables()[at].node;
  const bool reassigns = old.type.kind == Type::Kind::pointer && variables()[at].is_addressable &&
                         old.kind == Kind::variable;
  const std::size_t among = reassigns ? at : SIZE_MAX;
  std::optional<Node> pointer =
      expressions_.pointer(reassigns ? std::optional(old.type) : std::nullopt, among);
  if (!pointer) return assignment(flow_);

  Type type = pointer->type;
  if (const std::optional<Node> other = expressions_.pointer(type, among))
    pointer = conditional(type, {expressions_.condition(1, false), *pointer, *other});
  if (reassigns) return assign({old, *pointer});
  // Any object may be reached as bytes. But a vector of three has some that are unspecified, and a
  // float would no longer be exact.
  const Type target = type.parts[0];
  const bool as_bytes =
      target.is_integer() && target.count != 3 && draft_.chance(policy::byte_pointer);
  if (as_bytes) {
    type.parts = {Type::number(ScalarType::uint8)};
    type.count *= target.size();
    pointer = cast(*pointer, type);
  }
  Node node = declare(draft_.name("p"), type, {*pointer});
  variables().push_back(place_behind(node));
  return node;
}

Node Writer::if_statement(const Flow& flow) {
  const bool uniform = flow.is_uniform && draft_.chance(policy::uniform_branch);
  const Flow inner = uniform ? flow : flow.diverging();
  const Node condition = expressions_.condition(draft_.mix.depth, uniform);
  const Nodes then = nested(inner);
  return branch(condition, then, draft_.chance(policy::else_branch) ? nested(inner) : Nodes());
}

Nodes Writer::loop(Flow flow) {
  const bool uniform = flow.is_uniform ? draft_.chance(policy::uniform_loop)
                                       : draft_.chance(policy::uniform_trips_when_diverged);
  if (!uniform) flow = flow.diverging();
  flow.may_break = flow.may_continue = true;
  ++flow.loops;

  const Node counter =
      variable(draft_.name("i"), draft_.chance(policy::signed_counter) ? int_type() : uint_type());
  const Node zero = constant(counter.type, 0);
  const Node one = constant(counter.type, 1);
  const Node trips = converted(trip_count(uniform), counter.type);
  variables().push_back({.node = counter, .is_uniform = uniform && flow.is_uniform});
  Nodes body = flow.loops == 1 && draft_.chance(policy::loop_nest_factor * draft_.mix.loops)
                   ? loop(flow)
                   : nested(flow);
  variables().pop_back();

  const bool downward = draft_.chance(policy::count_down);
  const Node start = declare(counter.name, counter.type, {downward ? trips : zero});
  const Node test = downward ? operation(">", {counter, zero}) : operation("<", {counter, trips});
  const Node step = assign({counter, one}, downward ? "-" : "+");
  if (draft_.chance(policy::for_loop))
    return {{Kind::loop, {}, "for", 0, {start, test, step, block(body)}}};
  // The step comes first, so that `continue` cannot pass it.
  body.insert(body.begin(), step);
  const char* form = !downward && draft_.chance(policy::do_not_while) ? "do" : "while";
  return {start, {Kind::loop, {}, form, 0, {block({}), test, block({}), block(body)}}};
}

// The count is a constant, an input or a bounded value. That decides how a compiler unrolls the
// loop.
Node Writer::trip_count(bool uniform) {
  constexpr std::size_t max_count = 4;
  const std::size_t form = draft_.weighted(std::array{
      policy::constant_trips_weight, uniform && is_kernel_ ? policy::input_trips_weight : 0,
      policy::computed_trips_weight});
  if (form == 0) return uint_constant(draft_.random.between(2, max_count));
  if (form == 1) return small_input();
  return modulo(expressions_.value(uint_type(), 0, uniform), max_count + 1);
}

Node Writer::switch_statement(Flow flow) {
  const bool uniform = flow.is_uniform && draft_.chance(policy::uniform_switch);
  if (!uniform) flow = flow.diverging();
  flow.may_break = true;

  std::vector<std::size_t> labels(draft_.random.between(2, 6));
  Node node{Kind::switch_on};
  node.children.push_back(modulo(expressions_.value(uint_type(), 1, uniform), labels.size()));
  std::iota(labels.begin(), labels.end(), 0);
  draft_.random.shuffle(std::span(labels));
  const std::size_t default_label = draft_.random.below(2 * labels.size());
  labels.resize(std::min<std::size_t>(labels.size(), draft_.random.between(2, 4)));
  for (const std::size_t label : labels) {
    Nodes body = statements(1, flow);
    if (draft_.chance(policy::case_ends_in_break)) body.push_back({Kind::jump, {}, "break"});
    node.children.push_back(
        {Kind::label, {}, label == default_label ? "default" : "case", label, body});
  }
  return node;
}

Node Writer::jump(const Flow& flow) {
  const Node condition = expressions_.condition(draft_.mix.depth, flow.is_uniform);
  const std::size_t kind = draft_.weighted(std::array{
      flow.may_break ? policy::break_weight : 0, flow.may_continue ? policy::continue_weight : 0,
      flow.may_return ? policy::return_weight : 0});
  if (kind < 2) return branch(condition, {{Kind::jump, {}, kind == 0 ? "break" : "continue"}});
  // Most work-items should get to the kernel's end, where all its variables are judged.
  const Node rare_condition =
      is_kernel_ ? operation("&&", {condition, expressions_.condition(1, flow.is_uniform)})
                 : condition;
  return branch(rare_condition, return_statements());
}

}  // namespace clproof::driver::generator
